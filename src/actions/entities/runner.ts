import { fields } from '../../core/action/index.js';

/** @route GET /runners/:id */
export interface CiRunner {
  access_level?: string;
  tag_list?: string[];
}

export const runnerRow = fields('id description runner_type status paused');

export const runnerView = [
  ...runnerRow,
  ...fields(`
    tag_list run_untagged locked access_level maximum_timeout contacted_at version platform architecture
    maintenance_note projects.path_with_namespace groups.name`),
];

export const newRunnerView = fields('id token token_expires_at');
