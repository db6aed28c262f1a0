// Calls that write to the same release or package version run one after the other, whoever makes them.
import { hash } from 'node:crypto';
import { type Call, GitLabError, shorten } from '../core/action/index.js';
import { numericId } from '../actions/params/lookups.js';

interface Published {
  readonly project_id: string;
  readonly tag_name?: string;
  readonly package_name?: string;
  readonly package_version?: string;
}

export async function takePublishingTurn(call: Call, target: Published): Promise<{ waited: boolean }> {
  const { project_id, tag_name, package_name, package_version } = target;
  // One call may name the project by its path, and another by number. A token may publish where it cannot read.
  const project = await numericId(call, 'projects', project_id).catch((error: unknown) => {
    if (!(error instanceof GitLabError)) throw error;
    return project_id;
  });
  // Always in this order, so that no two calls each hold what the other waits for.
  const names = [
    ...(tag_name === undefined ? [] : [`the release ${tag_name}`]),
    ...(package_name === undefined ? [] : [`the package ${package_name} ${package_version}`]),
  ];
  const keys = names.map((name) => hash('sha256', `${project} ${name}`));
  return call.takeTurn({ keys, what: shorten(names.join(' or '), 200) });
}
