// Pasted URLs and references are read in full.
import { targetsOf } from '../../src/core/gitlab/link-targets.js';
import { parseWebUrl } from '../../src/core/gitlab/web-url.js';
import { useEmbedded } from '../support/embedded.js';
import { useGitLab, writes } from '../support/server.js';

const gitlab = useGitLab();
const server = useEmbedded(gitlab);

const API = '/projects/acme%2Fshop';
const SHA = 'a'.repeat(40);
const withUrl = (params) => JSON.parse(JSON.stringify(params).replaceAll('WEB', `${gitlab.url}/acme/shop/-`));
const call = (id, params, options?) => server.call(id, withUrl(params), options);

beforeEach(() => {
  for (const ref of ['main', 'feature%2Flogin'])
    gitlab.on('GET', `${API}/repository/commits/${ref}`, { json: { id: SHA } });
});

test.each([
  ['merge_request.get', { project_id: 'acme/shop!190' }, 'merge_requests/190', {}],
  ['issue.get', { project_id: 'acme/shop#7' }, 'issues/7', {}],
  ['issue.get', { project_id: 'WEB/issues/incident/7#note_3' }, 'issues/7', {}],
  ['branch.list', { project_id: 'acme/shop!190' }, 'repository/branches', {}],
  ['issue.note_get', { project_id: 'WEB/issues/7#note_55' }, 'issues/7/notes/55', {}],
  ['issue.note_get', { issue_iid: 'WEB/issues/7#note_55' }, 'issues/7/notes/55', {}],
  ['mr_review.note_get', { note_id: 'WEB/merge_requests/9/diffs#note_55' }, 'merge_requests/9/notes/55', {}],
  ['repository.commit_get', { sha: `WEB/commit/${SHA}` }, `repository/commits/${SHA}`, {}],
  ['repository.compare', { project_id: 'WEB/compare/v1...fix%2Fa' }, 'repository/compare', { from: 'v1', to: 'fix/a' }],
  ['release.get', { project_id: 'WEB/releases/app%2Fv1' }, 'releases/app%2Fv1', {}],
  ['wiki.get', { slug: 'WEB/wikis/ops/servers' }, 'wikis/ops%2Fservers', {}],
  ['environment.get', { environment_id: 'WEB/environments/4' }, 'environments/4', {}],
  [
    'repository.file_blame',
    { project_id: 'WEB/blob/main/a%20b+c.md?ref_type=heads' },
    'repository/files/a%20b%2Bc.md/blame',
    { ref: 'main' },
  ],
  [
    'repository.file_blame',
    { file_path: 'WEB/blob/main/src/a.ts' },
    'repository/files/src%2Fa.ts/blame',
    { ref: 'main' },
  ],
  [
    'repository.file_blame',
    { project_id: 'WEB/blob/feature/login/src/a.ts' },
    'repository/files/src%2Fa.ts/blame',
    { ref: 'feature/login' },
  ],
  [
    'repository.file_blame',
    { project_id: 'WEB/blob/feature/login/a.ts', ref: 'v1' },
    'repository/files/a.ts/blame',
    { ref: 'v1' },
  ],
  [
    'repository.file_blame',
    { project_id: 'WEB/tree/feature/login', file_path: 'b.ts' },
    'repository/files/b.ts/blame',
    { ref: 'feature/login' },
  ],
  ['repository.file_blame', { project_id: `WEB/blob/${SHA}/x/y/z` }, 'repository/files/x%2Fy%2Fz/blame', { ref: SHA }],
  [
    'repository.tree',
    { project_id: 'WEB/tree/feature/login/src' },
    'repository/tree',
    { ref: 'feature/login', path: 'src' },
  ],
  [
    'repository.commit_list',
    { project_id: 'WEB/commits/feature/login' },
    'repository/commits',
    { ref_name: 'feature/login' },
  ],
  ['pipeline.list', { project_id: 'WEB/tree/main' }, 'pipelines', { ref: 'main' }],
  ['pipeline.list', { project_id: `WEB/blob/${SHA}/a.ts` }, 'pipelines', { sha: SHA }],
  ['merge_request.get', { project_id: 'WEB/merge_requests/9.diff' }, 'merge_requests/9', {}],
  ['repository.commit_get', { sha: `WEB/commit/${SHA}.patch` }, `repository/commits/${SHA}`, {}],
  ['wiki.get', { slug: `WEB/wikis/home?version_id=${SHA}` }, 'wikis/home', { version: SHA }],
  ['repository.compare', { project_id: 'WEB/compare/a...b?straight=true' }, 'repository/compare', { straight: 'true' }],
  [
    'repository.compare',
    { project_id: 'WEB/compare/v1.0..v1.1' },
    'repository/compare',
    { from: 'v1.0', to: 'v1.1', straight: 'true' },
  ],
])('%s takes %j', async (id, params, path, query) => {
  await call(id, params);
  expect(gitlab.requests.findLast((request) => request.path === `${API}/${path}`)).toMatchObject({ query });
});

test('a link to some lines of a file gives those lines', async () => {
  gitlab.on('GET', `${API}/repository/files/a.txt/raw`, { text: 'first\nsecond\nthird\nfourth\n' });
  expect((await call('repository.file_raw', { project_id: 'WEB/blob/main/a.txt#L2-3' })).data.content).toMatch(
    /^second\nthird\n?$/,
  );
});

describe("an application's hook", () => {
  const seen = [];
  const around = ({ input }, proceed) => (seen.push({ ...input }), proceed());
  const hooked = useEmbedded(gitlab, { hooks: [{ around }] });

  test('sees the ref and the path that will be read', async () => {
    await hooked.call('repository.file_get', withUrl({ project_id: 'WEB/blob/feature/login/secrets/key.pem' }));
    expect(seen).toMatchObject([{ ref: 'feature/login', file_path: 'secrets/key.pem' }]);
  });
});

test("a group's link gives its milestone", async () => {
  await server.call('group.group_milestone_get', { group_id: `${gitlab.url}/groups/acme/-/milestones/3` });
  expect(gitlab.requests[0]).toMatchObject({ path: '/groups/acme/milestones', query: { 'iids[]': ['3'] } });
});

test.each([
  [
    'merge_request.get',
    { project_id: 'acme/shop!190', merge_request_iid: 5 },
    /is 5, but the link or reference says "190"/,
  ],
  ['merge_request.delete', { project_id: 'acme/shop#7' }, /merge_request_iid is required/],
  ['issue.note_delete', { note_id: 'WEB/issues/7' }, /note_id is a URL without/],
  [
    'repository.file_delete',
    { file_path: 'WEB/blob/a/b/c', branch: 'x', commit_message: 'm' },
    /where the branch ends/,
  ],
  ['project.upload', { project_id: 'WEB/blob/main/README.md' }, /Give one of/],
])('%s refuses %j', async (id, params, message) => {
  expect((await call(id, params, { confirm: true })).text).toMatch(message);
  expect(writes(gitlab)).toEqual([]);
});

describe('a link beside the number of a project', () => {
  beforeEach(() => gitlab.on('GET', API, { json: { id: 42 } }));

  test.each([
    ['repository.commit_cherry_pick', { sha: `WEB/commit/${SHA}`, branch: 'main' }],
    ['repository.file_create', { file_path: 'WEB/blob/main/a.ts', branch: 'main', content: 'x', commit_message: 'm' }],
    ['release.create', { tag_name: 'WEB/tags/v1' }],
  ])('does not move %s to another project', async (id, params) => {
    expect((await call(id, { ...params, project_id: 7 })).text).toMatch(/project_id is 7, but the link.*acme\/shop/);
    expect(writes(gitlab)).toEqual([]);
    await call(id, { ...params, project_id: 42 });
    expect(writes(gitlab)).toHaveLength(1);
  });

  test('that compares with another project is not read as a comparison within this one', async () => {
    gitlab.on('GET', `${API}/repository/compare`, { json: { commits: [], diffs: [] } });
    const compare = (id) => call('repository.compare', { project_id: `WEB/compare/a...b?from_project_id=${id}` });
    expect((await compare(7)).text).toContain('two projects');
    expect((await compare(42)).isError).toBe(false);
  });
});

test('the longest link takes no time to read', () => {
  const address = parseWebUrl(`${gitlab.url}/a/b/-/compare/${'.'.repeat(32_000)}%0Ax`, gitlab.url);
  const before = process.cpuUsage();
  for (let count = 0; count < 3; count++) targetsOf(address);
  expect(process.cpuUsage(before).user / 1000).toBeLessThan(250);
});

test("a folder's link does not rename the project", async () => {
  await call('project.update', { project_id: 'WEB/tree/main/src', description: 'd' });
  expect(writes(gitlab).map(({ body }) => body)).toEqual([{ description: 'd' }]);
});

describe.each([
  ['discover_project.resolve', 'remote_url'],
  ['project.get', 'project_id'],
])('%s with an SSH URL on another host name', (id, name) => {
  beforeEach(() =>
    gitlab.on('GET', API, { json: { id: 42, ssh_url_to_repo: 'ssh://git@ssh.acme.example:2222/acme/shop.git' } }),
  );

  test.each(['ssh://git@ssh.acme.example:2222/acme/shop.git', 'git@SSH.acme.example:acme/shop.git'])(
    'finds %s',
    async (url) => {
      expect((await server.call(id, { [name]: url })).data.id).toBe(42);
    },
  );

  test.each(['git@code.example:acme/shop.git', 'git@code.example:no/such.git'])(
    "refuses %s, which is not the project's own",
    async (url) => {
      expect((await server.call(id, { [name]: url })).text).toMatch(/^That URL is on code.example, but/);
    },
  );
});
