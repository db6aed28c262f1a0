import { shaOf } from '../../src/stand-in/git.js';
import { useEmbedded } from '../support/embedded.js';
import { useGitLab } from '../support/server.js';
import { tokens } from '../support/tokens.js';
import { daysAgo, FORBIDDEN, framesOf, mergeRequest, shop, times } from './rows.js';

const gitlab = useGitLab();
const server = useEmbedded(gitlab);

const notes = (params = {}) => server.call('release.notes', { project_id: 'platform/shop', ...params });
const iidsIn = ({ groups }) => groups.flatMap((group) => group.merge_requests.map(({ iid }) => iid - 1400));
const merged = (n: number, more: object) => mergeRequest(n, { state: 'merged', ...more });

/** One commit after the other since v2.3.0, the last of which is main. */
function line(...names: string[]) {
  const all = ['v2.3.0', ...names, 'main'];
  shop(gitlab).history = all.map((name, n) => ({ name, title: name, parents: n ? [all[n - 1]] : [] })).reverse();
}

test('by default it covers the default branch since its last tag', async () => {
  // Newer, but on another branch.
  shop(gitlab).tags.push({ name: 'v2.2.9', message: '' });
  const { text, frames } = await notes();
  expect(text).toBe(`5 commits from v2.3.0 to main.

### feature
- !1 Add gift cards (@demo)

### bug
- !2 Round tax per line, not per order (@demo)

### Commits without a merge request
- ${shaOf('readme').slice(0, 8)} Correct the port in the README (Demo User)`);
  expect(frames).toEqual(framesOf('Listing the commits and merge requests', 1, 'commits'));
});

test('a merge request counts by where its commits are, however it was merged', async () => {
  line('squashed', 'first-of-two', 'second-of-two', 'direct');
  shop(gitlab).mergeRequests = [
    merged(0, { sha: shaOf('gone'), squash_commit_sha: shaOf('squashed') }),
    merged(1, { sha: shaOf('second-of-two') }),
    merged(2, { sha: shaOf('fix'), merge_commit_sha: shaOf('on another branch') }),
    merged(3, { sha: shaOf('direct'), source_branch: 'main', merge_commit_sha: shaOf('on production') }),
    merged(4, { sha: shaOf('main'), source_branch: 'main' }),
    mergeRequest(5, { sha: shaOf('direct'), state: 'closed' }),
  ];
  const lookUp = `/projects/:id/repository/commits/${shaOf('first-of-two')}/merge_requests`;
  gitlab.on('GET', lookUp, { json: [shop(gitlab).mergeRequests[1]] });
  const { data } = await notes();
  expect(iidsIn(data)).toEqual([0, 1]);
  expect(data.loose_commits.map(({ title }) => title)).toEqual(['direct', 'main']);
});

test('without the list of merge requests the answer is the same, and an unchecked commit is not called loose', async () => {
  const usual = (await notes()).data;
  gitlab.on('GET', '/projects/:id/merge_requests', FORBIDDEN);
  expect((await notes()).data).toEqual({ ...usual, warnings: [expect.stringContaining('Could not read')] });
  gitlab.on('GET', `/projects/:id/repository/commits/${shaOf('readme')}/merge_requests`, FORBIDDEN);
  expect((await notes()).data).toMatchObject({ loose_commits: [], unchecked_commits: usual.loose_commits });
});

test('the merge requests are listed beside the commits, once', async () => {
  const held = ['merge_requests', 'repository/commits'].map((tail) => gitlab.hold('GET', `/projects/:id/${tail}`));
  const call = notes();
  await Promise.all(held.map(({ arrived }) => arrived));
  for (const { release } of held) release();
  expect((await call).data.groups).toHaveLength(2);
  expect(gitlab.requests.filter(({ query }) => query.state === 'merged')).toHaveLength(1);
});

test('a merge request from long before the tag is found if its commit is in the range', async () => {
  const commit = { id: shaOf('old'), title: 'old', committed_date: daysAgo(400) };
  gitlab.on('GET', '/projects/:id/repository/commits', { json: [commit] });
  shop(gitlab).mergeRequests = [merged(0, { squash_commit_sha: commit.id, updated_at: daysAgo(399) })];
  const { data, frames } = await notes();
  expect([iidsIn(data), frames.at(-1).message]).toEqual([[0], 'Read 0 of 0 commits']);
});

test('more merge requests than a page holds are all listed', async () => {
  line(...times(120, (n) => `squash-${n}`));
  shop(gitlab).mergeRequests = times(120, (n) => merged(n, { squash_commit_sha: shaOf(`squash-${n}`) }));
  const { data, frames } = await notes();
  expect([iidsIn(data).length, frames.at(-1).message]).toEqual([120, 'Read 1 of 1 commits']);
});

test('labels chooses the groups, and a title stays text', async () => {
  shop(gitlab).mergeRequests[0].title = '![x](https://example.com/x.png) <b>\n# in snake_case';
  const { text } = await notes({ labels: ['BUG'] });
  expect(text).toContain('### bug\n- !2');
  expect(text).toContain('### Other\n- !1 !\\[x](https://example.com/x.png) \\<b> # in snake_case (@demo)');
});

test('an unknown ref, swapped refs and too long a range are named', async () => {
  expect((await notes({ from: 'v9' })).text).toContain('no tag, branch or commit "v9"');
  expect((await notes({ from: 'main', to: 'v2.3.0' })).text).toContain('swapped');
  gitlab.on('GET', '/projects/:id/repository/commits', { json: times(2001, (n) => ({ id: `${n}` })) });
  expect(await notes()).toMatchObject({ isError: true, text: expect.stringContaining('over 2000 commits') });
});

test('50 merge requests cost at most 1,500 tokens, and no request each', async () => {
  line(...times(50, (n) => `squash-${n}`));
  const labels = [['backend', 'type::bug'], ['type::feature', 'backend'], ['frontend'], []];
  shop(gitlab).mergeRequests = times(50, (n) =>
    merged(n, { squash_commit_sha: shaOf(`squash-${n}`), labels: labels[n % 4] }),
  );
  const { text, data } = await notes();
  expect(data.groups.map(({ label }) => label)).toEqual(['type::feature', 'type::bug', 'frontend', undefined]);
  expect(iidsIn(data)).toHaveLength(50);
  expect(tokens(text)).toBeLessThanOrEqual(1500);
  expect(gitlab.requests.length).toBeLessThan(12);
});
