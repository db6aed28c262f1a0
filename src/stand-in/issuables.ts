/** Finds and shows issues and merge requests. */
import { typeOf } from './activity.js';
import type { Json } from './json.js';
import { inherited, projectOf, projectPath, rowsOf, showUser, webUrl, within } from './lookup.js';
import { follow } from './merging.js';
import type { IssuableKind, IssuableRecord, MergeRequestRecord } from './records.js';
import { found, type RouteCall } from './route.js';
import type { ProjectRecord } from './state.js';
import { notesOf } from './threads.js';

export const ISSUE = '/projects/:id/issues/:iid';
export const MERGE_REQUEST = '/projects/:id/merge_requests/:iid';

export const issueOf = (call: RouteCall, iid = call.at.iid): IssuableRecord =>
  found(projectOf(call).issues.find((issue) => String(issue.iid) === iid));

export function mergeRequestOf(call: RouteCall): MergeRequestRecord {
  const mr = found(projectOf(call).mergeRequests.find(({ iid }) => String(iid) === call.at.iid));
  follow(call, mr);
  return mr;
}

export const ISSUABLES: [at: string, find: (call: RouteCall) => IssuableRecord][] = [
  [ISSUE, issueOf],
  [MERGE_REQUEST, mergeRequestOf],
];

/** In GitLab's working time. */
export const SECONDS = { mo: 576_000, w: 144_000, d: 28_800, h: 3600, m: 60, s: 1 };

function inWords(seconds: number): string | null {
  let left = seconds;
  const parts = Object.entries(SECONDS).flatMap(([unit, size]) => {
    const count = Math.floor(left / size);
    left %= size;
    return count > 0 ? `${count}${unit}` : [];
  });
  return parts.join(' ') || null;
}

export const timeStats = ({ time_estimate = 0, total_time_spent = 0 }: IssuableRecord): Json => ({
  ...{ time_estimate, total_time_spent },
  human_time_estimate: inWords(Number(time_estimate)),
  human_total_time_spent: inWords(Number(total_time_spent)),
});

export function showIssuable(call: RouteCall, row: IssuableRecord): IssuableRecord {
  const project = projectOf(call);
  const [sigil, page] = typeOf(row) === 'Issue' ? ['#', 'issues'] : ['!', 'merge_requests'];
  const short = `${sigil}${row.iid}`;
  const awards = (name: string): number => rowsOf(call.state, row, 'award_emoji').filter((a) => a.name === name).length;
  const milestone = inherited(call.state, project, 'milestones').find(({ id }) => id === row.milestone_id);
  return {
    updated_at: row.created_at,
    user_notes_count: notesOf(project, row).filter(({ system }) => !system).length,
    ...(sigil === '!' && { source_project_id: project.id, target_project_id: project.id }),
    ...row,
    ...{ milestone_id: undefined, time_estimate: undefined, total_time_spent: undefined },
    author: showUser(call, row.author),
    assignees: (row.assignees ?? []).map((user) => showUser(call, user)),
    reviewers: row.reviewers?.map((user) => showUser(call, user)),
    milestone: milestone ?? row.milestone ?? null,
    upvotes: awards('thumbsup'),
    downvotes: awards('thumbsdown'),
    time_stats: timeStats(row),
    references: { short, relative: short, full: `${projectPath(call.state, project)}${short}` },
    web_url: webUrl(call, `${page}/${row.iid}`),
  };
}

/** The issues or merge requests of projects, as a list shows them. */
export const listed = (outer: RouteCall, projects: ProjectRecord[], kind: IssuableKind): IssuableRecord[] =>
  projects.flatMap((project) => {
    const call = within(outer, project.id);
    if (kind === 'mergeRequests') for (const mr of project.mergeRequests) follow(call, mr);
    return project[kind].map((row) => showIssuable(call, row));
  });

/** Only a single merge request comes with these. */
export const inBrief = (row: Json): Json => ({
  ...row,
  ...{ head_pipeline: undefined, diff_refs: undefined, changes_count: undefined },
});
