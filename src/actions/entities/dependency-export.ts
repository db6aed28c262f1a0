import { fields, isObject } from '../../core/action/index.js';

/** @route GET /dependency_list_exports/:export_id */
export interface DependencyExport {
  id?: number;
  status?: string;
  has_finished?: boolean;
}

export const dependencyExportView = fields<DependencyExport>('id status has_finished');

/** Until an export is done, an older GitLab answers 202 without it. */
export const orUnfinished = (body: unknown): DependencyExport => (isObject(body) ? body : { has_finished: false });
