/** What has happened: a project's commits, and a user's events. */
import type { Json } from '../json.js';
import { placed } from '../issuables.js';
import { projectOf, shaOf, showCommit } from '../lookup.js';
import { page } from '../paging.js';
import { type RouteCall, found, ok, route, text } from '../route.js';
import type { SeededCommit } from '../seeded-shop.js';

/** A ref's commit and all before it, newest first. Outside a project's `history`, each ref is a commit on its own. */
function historyOf(call: RouteCall, ref: string): SeededCommit[] {
  const { history = [], branches, tags } = projectOf(call);
  const lone = [...branches, ...tags.map(({ name, at }) => at ?? name)]
    .filter((name) => !history.some((commit) => commit.name === name))
    .map((name): SeededCommit => ({ name, title: `Update ${name}`, parents: [] }));
  const all = [...new Map([...lone, ...history].map((commit) => [commit.name, commit])).values()];
  const wanted = tags.find(({ name }) => name === ref)?.at ?? ref;
  const reached = new Set(all.filter(({ name }) => name === wanted || shaOf(name) === wanted));
  for (const { parents } of reached) for (const each of all) if (parents.includes(each.name)) reached.add(each);
  return all.filter((commit) => reached.has(commit));
}

const has = (commits: SeededCommit[], { name }: SeededCommit): boolean => commits.some((each) => each.name === name);

const show = (call: RouteCall, { name, title, parents }: SeededCommit): Json => ({
  ...showCommit(call, name),
  title,
  message: `${title}\n`,
  parent_ids: parents.map(shaOf),
});

export const history = [
  route('GET /projects/:id/repository/commits', 'ref_name page per_page', (call) => {
    const [to = '', from] = (text(call, 'ref_name') ?? projectOf(call).default_branch).split('..').reverse();
    const before = from ? historyOf(call, from) : [];
    const commits = historyOf(call, to).filter((commit) => !has(before, commit));
    return page(call, commits, (commit) => show(call, commit));
  }),

  route('GET /projects/:id/repository/merge_base', 'refs*', (call) => {
    const [first = [], ...others] = [call.params.refs as string[]].flat().map((ref) => historyOf(call, ref));
    const base = first.find((commit) => others.every((other) => has(other, commit)));
    return ok(show(call, found(base, 'Merge Base')));
  }),

  route('GET /projects/:id/repository/commits/:sha/merge_requests', 'page per_page', (call) => {
    const id = shaOf(found(historyOf(call, call.at.sha ?? '')[0], 'Commit').name);
    const all = placed(call, projectOf(call), 'mergeRequests');
    const rows = all.filter(({ sha, merge_commit_sha }) => sha === id || merge_commit_sha === id);
    return page(call, rows);
  }),

  route('GET /events', 'action after page per_page', (call) => {
    const [action = '', after = ''] = [text(call, 'action'), text(call, 'after')];
    const events = call.state.events
      .filter(({ author_id, action_name }) => author_id === call.user.id && String(action_name).startsWith(action))
      .filter(({ created_at }) => String(created_at).slice(0, 10) > after);
    return page(call, events);
  }),
];
