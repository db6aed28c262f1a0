/** Reading commits. */
import { showDiff } from '../diffs.js';
import { holds, type Matchers, namesIn, ordered, where } from '../filters.js';
import {
  ancestry,
  between,
  branchTip,
  contains,
  filesOf,
  idOf,
  mergeBase,
  parentsOf,
  resolve,
  tagTip,
  touches,
} from '../git.js';
import { inBrief, listed } from '../issuables.js';
import type { Json } from '../json.js';
import { projectOf, showCommit, webUrl } from '../lookup.js';
import { page } from '../paging.js';
import type { CommitRecord, DiffRecord, MergeRequestRecord } from '../records.js';
import { type RouteCall, flag, found, list, ok, route, text } from '../route.js';
import { commitOf, statusOf } from '../runs.js';
import { SEEDED_AT } from '../state.js';
import { changesBetween } from '../trees.js';
import { commitsOf } from './merge-requests.js';

const AT = '/projects/:id/repository';

export const commitAt = (call: RouteCall, ref = call.at.sha, what = 'Commit'): CommitRecord =>
  found(resolve(projectOf(call), ref), what);

const changesOf = (call: RouteCall, commit: CommitRecord): DiffRecord[] =>
  changesBetween(filesOf(parentsOf(projectOf(call), commit)[0]), filesOf(commit));

export function withStats(call: RouteCall, commit: CommitRecord): Json {
  const signs = changesOf(call, commit).flatMap(({ lines }) => lines.map((line) => line[0]));
  const [additions = 0, deletions = 0] = ['+', '-'].map((sign) => signs.filter((each) => each === sign).length);
  return { ...showCommit(call, commit), stats: { additions, deletions, total: additions + deletions } };
}

const FILTERS: Matchers<CommitRecord> = {
  path: (commit, path, call) => touches(projectOf(call), commit, path.replace(/\/$/, '')),
  author: ({ author }, name) => holds([author?.name, author?.email], name),
  since: ({ date = SEEDED_AT }, time) => Date.parse(date) >= Date.parse(time),
  until: ({ date = SEEDED_AT }, time) => Date.parse(date) <= Date.parse(time),
};

function commitsAsked(call: RouteCall): CommitRecord[] {
  const project = projectOf(call);
  if (flag(call, 'all')) return project.history;
  const [to, from] = (text(call, 'ref_name') ?? 'HEAD').split('..').reverse();
  const line = ancestry(project, resolve(project, to), flag(call, 'first_parent'));
  const before = new Set(from ? ancestry(project, resolve(project, from)).map(({ name }) => name) : []);
  return line.filter(({ name }) => !before.has(name));
}

export const history = [
  route(
    `GET ${AT}/commits`,
    `${namesIn(FILTERS)} ref_name all first_parent with_stats follow page per_page`,
    (call) => {
      const show = flag(call, 'with_stats') ? withStats : showCommit;
      return page(call, where(call, commitsAsked(call), FILTERS), (commit) => show(call, commit));
    },
  ),

  route(`GET ${AT}/commits/:sha`, 'stats', (call) => {
    const [project, commit] = [projectOf(call), commitAt(call)];
    const pipeline = project.pipelines.findLast((each) => commitOf(project, each).name === commit.name);
    const last_pipeline = pipeline ? { id: pipeline.id, ref: pipeline.ref, status: statusOf(pipeline) } : null;
    return ok({ ...withStats(call, commit), project_id: project.id, last_pipeline });
  }),

  route(`GET ${AT}/commits/:sha/diff`, 'unidiff page per_page', (call) =>
    page(call, changesOf(call, commitAt(call)), (file) => showDiff(file)),
  ),

  route(`GET ${AT}/commits/:sha/refs`, 'type page per_page', (call) => {
    const [project, commit] = [projectOf(call), commitAt(call)];
    const refs = [
      ...project.branches.map((name) => ({ type: 'branch', name, tip: branchTip(project, name) })),
      ...project.tags.map(({ name }) => ({ type: 'tag', name, tip: tagTip(project, name) })),
    ].filter(({ type, tip }) => [type, 'all'].includes(text(call, 'type') ?? 'all') && contains(project, tip, commit));
    return page(call, refs, ({ type, name }) => ({ type, name }));
  }),

  route(`GET ${AT}/commits/:sha/merge_requests`, 'state page per_page', (call) => {
    const [project, id] = [projectOf(call), idOf(commitAt(call))];
    const rows = (listed(call, [project], 'mergeRequests') as MergeRequestRecord[])
      .filter((mr) =>
        [mr.sha, mr.merge_commit_sha, mr.squash_commit_sha, ...commitsOf(project, mr).map(idOf)].includes(id),
      )
      .filter(({ state }) => state === (text(call, 'state') ?? state));
    return page(call, rows, inBrief);
  }),

  route(`GET ${AT}/merge_base`, 'refs*', (call) => {
    const tips = (list(call, 'refs') ?? []).map((ref) => commitAt(call, ref, 'Merge Base'));
    return ok(showCommit(call, found(mergeBase(projectOf(call), ...tips), 'Merge Base')));
  }),

  route(`GET ${AT}/compare`, 'from* to* straight unidiff', (call) => {
    const project = projectOf(call);
    const [from, to] = [commitAt(call, text(call, 'from'), 'Ref'), commitAt(call, text(call, 'to'), 'Ref')];
    const start = flag(call, 'straight') ? from : mergeBase(project, from, to);
    const commits = between(project, from, to).map((commit) => showCommit(call, commit));
    return ok({
      commit: commits[0] ?? null,
      commits: commits.reverse(),
      diffs: changesBetween(filesOf(start), filesOf(to)).map((file) => showDiff(file)),
      compare_timeout: false,
      compare_same_ref: from.name === to.name,
      web_url: webUrl(call, `compare/${idOf(from)}...${idOf(to)}`),
    });
  }),

  route(`GET ${AT}/contributors`, 'ref order_by sort page per_page', (call) => {
    const counts = new Map<unknown, { name: unknown; email: unknown; commits: number }>();
    for (const commit of ancestry(projectOf(call), resolve(projectOf(call), text(call, 'ref')))) {
      const { author_name: name, author_email: email } = showCommit(call, commit);
      counts.set(email, { name, email, commits: (counts.get(email)?.commits ?? 0) + 1 });
    }
    return page(call, ordered(call, [...counts.values()], 'commits name email', 'asc'));
  }),
];
