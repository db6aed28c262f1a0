import { type Call, fields } from '../../core/action/index.js';
import type { Project } from '../entities/project.js';

export const importView = fields('id path_with_namespace import_status');

export const importStatusView = [
  ...importView,
  ...fields('import_error failed_relations.relation_name failed_relations.exception_class'),
];

/** A fork or an import is answered at once, while its repository is still being filled. */
export function noteImport(project: Project | undefined, _input: unknown, call: Call): Project | undefined {
  const status = project?.import_status ?? 'none';
  if (status === 'failed')
    call.note('The project exists, but copying its content failed. project.import_status says why.');
  else if (status !== 'none' && status !== 'finished')
    call.note(
      `GitLab is still copying the content. It is ready once project.import_status with project_id: ${project?.id} says finished; project.import_wait waits for that.`,
    );
  return project;
}
