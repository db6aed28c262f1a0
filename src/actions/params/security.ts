import {
  ActionError,
  type Call,
  choice,
  idOrPath,
  integer,
  type JsonObject,
  list,
  path,
  text,
} from '../../core/action/index.js';
import { SEVERITIES } from '../entities/finding.js';
import { atProjectPath } from './project-path.js';

export const findingFilters = {
  severity: list(choice(SEVERITIES)),
  state: list(choice(['DETECTED', 'CONFIRMED', 'RESOLVED', 'DISMISSED'])),
  scanner: list(text(), "Scanners' ids, such as semgrep"),
};

export const scannedPipeline = {
  ...atProjectPath,
  pipeline_id: integer('As in its URL', { minimum: 1 }).notSent(),
  pipeline_iid: integer('Its number within the project', { minimum: 1 }),
};

export const PIPELINE = 'project(fullPath: $project_path).pipeline(iid: $pipeline_iid)';

/** An older GraphQL finds a pipeline only by its iid, which people seldom see. */
export async function withPipelineIid(
  { project_path, pipeline_id }: { project_path: string; pipeline_id?: number },
  call: Call,
): Promise<JsonObject> {
  if (pipeline_id === undefined) return {};
  const { iid } = await call.gitlab.get<{ iid?: number }>(path`/projects/${project_path}/pipelines/${pipeline_id}`);
  // Without an iid, GitLab would answer for the latest pipeline.
  if (iid === undefined)
    throw new ActionError('input', `GitLab gave no iid for pipeline ${pipeline_id}. Pass pipeline_iid.`);
  return { pipeline_iid: iid };
}

/** GitLab takes at most 100 in all. */
export const groupsAndProjects = {
  group_ids: list(idOrPath('group', ''), 'Ids or paths. Applies to all projects below them').naming('group'),
  project_ids: list(idOrPath('project', ''), 'Ids or paths').naming('project'),
};
