// What a page of GitLab's web interface names, in the words of our parameters.
import { unescape } from 'node:querystring';
import type { WebAddress } from './web-url.js';

/** Values by parameter name. */
export type Targets = Readonly<Record<string, string | undefined>>;

/** Pages such as `/-/issues/12`, and the parameter that takes their number. */
const NUMBERED = new Map([
  ['issues', 'issue_iid'],
  ['work_items', 'issue_iid'],
  ['epics', 'epic_iid'],
  ['merge_requests', 'merge_request_iid'],
  ['milestones', 'milestone_iid'],
  ['pipelines', 'pipeline_id'],
  ['jobs', 'job_id'],
  ['environments', 'environment_id'],
  ['packages', 'package_id'],
  ['snippets', 'snippet_id'],
  ['pipeline_schedules', 'schedule_id'],
]);

/** Pages whose address goes on with a ref and then a path. */
const OF_REPOSITORY = ['blob', 'raw', 'blame', 'edit', 'tree', 'commits'];

const decodedPath = (segments: string[]): string => segments.map((segment) => unescape(segment)).join('/');

/** The same number under each name that it has. A group's work item is an epic. */
export function numberAs(param: string, number: string | undefined): Targets {
  if (param === 'issue_iid') return { issue_iid: number, work_item_iid: number, epic_iid: number };
  return param === 'epic_iid' ? { epic_iid: number, work_item_iid: number } : { [param]: number };
}

export function pageFor(param: string): string | undefined {
  if (param === 'work_item_iid') return 'work_items';
  return [...NUMBERED].find(([, name]) => name === param)?.[0];
}

export function targetsOf({ rest: [page = '', ...after], query, fragment }: WebAddress): Targets {
  const note_id = /^note_(\d+)$/.exec(fragment)?.[1];
  const numbered = NUMBERED.get(page);
  const name = decodedPath(after) || undefined;
  // An incident is an issue under `/-/issues/incident/12`.
  if (numbered) return { ...numberAs(numbered, /^(?:incident\/)?(\d+)(?:[/.]|$)/.exec(name ?? '')?.[1]), note_id };
  const sha = after[0]?.replace(/\.(diff|patch)$/, '');
  if (page === 'commit') return { sha, commit_sha: sha, note_id };
  if (page === 'tags') return { tag_name: name };
  if (page === 'releases') return { tag_name: after[0] && unescape(after[0]) };
  if (page === 'wikis') return { slug: name, version: query.get('version_id') ?? undefined };
  if (page !== 'compare') return {};
  const [from, dots, to] = (name ?? '').split(/(\.{2,3})/, 3);
  const isStraight = dots === '..' || query.get('straight') === 'true';
  return dots ? { from, to, straight: isStraight ? 'true' : undefined } : {};
}

/** `feature/login/src/app.ts` of a file's or folder's page. The address does not show where the ref ends. */
export function refAndPathIn({ rest: [page = '', ...after] }: WebAddress): string | undefined {
  return (OF_REPOSITORY.includes(page) && decodedPath(after)) || undefined;
}

/** The lines that `#L10` or `#L10-20` marks. */
export function linesIn({ fragment }: WebAddress): { start_line: string; end_line: string } | undefined {
  const [, start_line, end_line] = /^L(\d+)(?:-L?(\d+))?$/.exec(fragment) ?? [];
  return start_line ? { start_line, end_line: end_line ?? start_line } : undefined;
}
