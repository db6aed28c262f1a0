// What an issue is tied to, as one line for each.
import { type InputOf, type inIssue, path } from '../../core/action/index.js';
import type { Issue, LinkedIssue } from '../../actions/entities/issue.js';
import type { MergeRequest } from '../../actions/entities/merge-request.js';
import type { Note } from '../../actions/entities/note.js';
import { referenceOf } from '../standing.js';
import { firstRows } from '../first-rows.js';
import type { Survey } from '../survey.js';
import { oneLine } from '../wording.js';

const MAX_ROWS = 100;
const TITLE_LENGTH = 80;

/** Counts three parts. A list that could not be read is absent. */
export async function readRelations(
  survey: Survey,
  { project_id, issue_iid }: InputOf<typeof inIssue>,
): Promise<{ links?: string[]; merge_requests?: string[] }> {
  const { call } = survey;
  const read = async <Row extends object>(what: string, name: string): Promise<Row[] | undefined> => {
    const list = call.gitlab.all<Row>(path`/projects/${project_id}/issues/${issue_iid}/${name}`);
    const first = await survey.counted(survey.attempt(what, () => firstRows(list, MAX_ROWS)));
    if (first?.isCut) call.note(`Only ${MAX_ROWS} of ${what} were read.`);
    return first?.rows;
  };
  const [links, related, closing] = await Promise.all([
    read<LinkedIssue>('the linked issues', 'links'),
    read<MergeRequest>('the related merge requests', 'related_merge_requests'),
    read<MergeRequest>('the merge requests that close it', 'closed_by'),
  ]);

  const closers = new Set(closing?.map(({ id }) => id));
  const all = related && [...new Map([...(closing ?? []), ...related].map((row) => [row.id, row])).values()];
  return { links: links?.map(linkLine), merge_requests: all?.map((row) => mergeRequestLine(row, closers.has(row.id))) };
}

function linkLine({ link_type = 'relates_to', references, iid, state, title }: LinkedIssue): string {
  return `${link_type.replaceAll('_', ' ')} ${references?.full ?? `#${iid}`} (${state}): ${oneLine(title, TITLE_LENGTH)}`;
}

function mergeRequestLine(row: MergeRequest, closesIt: boolean): string {
  const facts = [row.state, closesIt && 'closes it', row.head_pipeline && `pipeline ${row.head_pipeline.status}`];
  return `${referenceOf(row)} (${facts.filter(Boolean).join(', ')}): ${oneLine(row.title, TITLE_LENGTH)}`;
}

/** The REST API has no field for a task's parent, but GitLab writes a system note whenever that changes. */
export function parentOf({ epic }: Issue, newestFirst: Note[]): string | undefined {
  if (epic) return `epic &${epic.iid} of group ${epic.group_id}: ${oneLine(epic.title, TITLE_LENGTH)}`;
  const changes = newestFirst.flatMap(({ system, body = '' }) => (system ? [body] : []));
  const added = changes.findIndex((body) => /^added \S+ as parent /.test(body));
  // A parent in another project is left out: it may be outside --allowed-projects.
  const parent = /^added (#\d+) /.exec(changes[added] ?? '')?.[1];
  const removes = (body: string): boolean => body.startsWith('removed parent ') && body.endsWith(` ${parent}`);
  return changes.slice(0, added).some(removes) ? undefined : parent;
}
