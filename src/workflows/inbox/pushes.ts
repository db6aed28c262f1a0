// GitLab has no list of a user's pipelines across projects, so those without a merge request are found from pushes.
import { type Call, groupBy, path, webAddressIn } from '../../core/action/index.js';
import type { MergeRequest } from '../../actions/entities/merge-request.js';
import type { PipelineSummary } from '../../actions/entities/pipeline.js';
import type { UserEvent } from '../../actions/entities/user-event.js';
import type { Survey } from '../survey.js';
import { dayOf, oneLine } from '../wording.js';
import { type InboxItem, TITLE_LENGTH } from './render.js';

const MAX_REFS = 20;

export interface PushedRef {
  readonly project: number;
  readonly ref: string;
  readonly sha: string;
}

/** The user's last push to each branch or tag that they have not deleted, and that is not one of `own`. */
export function pushedRefs(call: Call, newestFirst: UserEvent[], own: MergeRequest[]): PushedRef[] {
  const byRef = groupBy(newestFirst, ({ project_id, push_data }) => `${project_id} ${push_data?.ref}`);
  for (const { source_project_id, source_branch } of own) byRef.delete(`${source_project_id} ${source_branch}`);
  const refs = [...byRef.values()].flatMap(([last]) => {
    const [project, ref, sha] = [last?.project_id, last?.push_data?.ref, last?.push_data?.commit_to];
    return project && ref && sha ? [{ project, ref, sha }] : [];
  });
  if (refs.length > MAX_REFS) call.note(`Pipelines were checked for only the last ${MAX_REFS} refs that you pushed.`);
  return refs.slice(0, MAX_REFS);
}

/** One item if the ref's newest pipeline is for that push and has failed, or else none. */
export function readFailure(survey: Survey, { project, ref, sha }: PushedRef): Promise<InboxItem[] | undefined> {
  const { gitlab, settings } = survey.call;
  return survey.attempt(`the pipeline of ${ref}`, async () => {
    const [newest] = await gitlab.page<PipelineSummary & { sha?: string; updated_at?: string }>(
      path`/projects/${project}/pipelines`,
      { ref, per_page: 1 },
    );
    if (newest?.status !== 'failed' || newest.sha !== sha) return [];
    const reference = webAddressIn(newest.web_url ?? '', settings.gitlabUrl)?.path ?? `project ${project}`;
    const title = oneLine(ref, TITLE_LENGTH);
    return [{ reference, title, why: `pipeline ${newest.id}`, since: dayOf(newest.updated_at) }];
  });
}
