// Repository, wiki, issue and merge request actions do what was asked, where GitLab's handlers alone would not.
import { useEdition } from '../support/editions.js';
import { useEmbedded } from '../support/embedded.js';
import { fakeIssue, fakeMergeRequest, fakeWikiPage } from '../support/handlers/issuables.js';
import { fakeRepository, HEAD } from '../support/handlers/repository.js';
import { useInProcess } from '../support/in-process.js';
import { useGitLab, writes } from '../support/server.js';

const gitlab = useGitLab();
const server = useEmbedded(gitlab);
const project_id = 42;
const mr = { project_id, merge_request_iid: 7 };
const commit = { project_id, branch: 'main', commit_message: 'Edit' };
const SHORT = HEAD.slice(0, 8);

describe('merge_request.merge', () => {
  const merge = (params: object) => server.call('merge_request.merge', { ...mr, ...params }, { confirm: true });

  test.each([
    [true, false, 2],
    [false, false, 1],
    [false, true, 1],
  ])('where squash is %s, squash: %s holds', async (stored, squash, writeCount) => {
    const state = fakeMergeRequest(gitlab, { squash: stored });
    await merge({ squash });
    expect([state.state, state.squash_commit_sha !== null, writes(gitlab).length]).toEqual([
      'merged',
      squash,
      writeCount,
    ]);
  });

  test.each([
    [{ squash_option: 'always', squash: true }, false, 'requires'],
    [{ rule: 'always', squash: true }, false, 'requires'],
    [{ squash_option: 'never', squash: false }, true, 'does not allow'],
  ])('under %j, squash: %s is refused, and all stays as it was', async (stored, squash, words) => {
    const state = fakeMergeRequest(gitlab, stored);
    expect((await merge({ squash })).text).toContain(`Not merged: the project ${words} squashing`);
    expect(state).toMatchObject({ state: 'opened', squash: stored.squash });
  });

  test("takes the head's short id, and no other", async () => {
    fakeMergeRequest(gitlab);
    expect((await merge({ sha: 'abcdef12' })).text).toContain('409');
    expect((await merge({ sha: SHORT })).data.state).toBe('merged');
  });
});

describe('merge_request.approve', () => {
  test.each(['approvals_syncing', 'checking'])('waits while the status is %s', async (status) => {
    const state = fakeMergeRequest(gitlab, { statuses: [status] });
    const { frames } = await server.call('merge_request.approve', { ...mr, sha: SHORT });
    expect([state.approved, frames.length]).toEqual([true, 1]);
  });

  test('does not approve a push that came during the wait', async () => {
    const state = fakeMergeRequest(gitlab, { statuses: ['approvals_syncing'] });
    const { text } = await server.call('merge_request.approve', mr, { onFrame: () => (state.sha = 'd'.repeat(40)) });
    expect([text, state.approved]).toEqual([expect.stringContaining('409'), undefined]);
  });

  describe('when the wait runs out', () => {
    const timed = useInProcess(gitlab);

    test.each([
      ['approvals_syncing', 'Not approved: after 30s', 0],
      ['unchecked', 'may reset this approval', 1],
    ])('at %s', async (status, words, writeCount) => {
      fakeMergeRequest(gitlab, { statuses: Array(100).fill(status) });
      const { text } = await timed.fastForward(timed.call('merge_request.approve', mr));
      expect([text, writes(gitlab).length]).toEqual([expect.stringContaining(words), writeCount]);
    });
  });

  test('otherwise approves at once', async () => {
    const state = fakeMergeRequest(gitlab);
    expect([(await server.call('merge_request.approve', mr)).frames, state.approved]).toEqual([[], true]);
  });
});

describe.each([false, true])('wiki.update, where GitLab keeps the folder of a bare title: %s', (keepsFolder) => {
  test.each([
    ['ops/servers', 'servers', 'ops/servers'],
    ['on-call/db-servers', 'db servers', 'on-call/db-servers'],
    ['ops/db-servers', undefined, 'ops/db-servers'],
    ['db-servers', undefined, 'db-servers'],
    ['ops/servers', 'All hosts', 'ops/All-hosts'],
    ['ops/servers', 'old/servers', 'old/servers'],
    ['ops/servers', '/servers', 'servers'],
  ])('%s with the title %s ends at %s', async (slug, title, after) => {
    const page = fakeWikiPage(gitlab, slug, 'Old', keepsFolder);
    await server.call('wiki.update', { project_id, slug, title, content: 'New' });
    expect(page).toMatchObject({ slug: after, content: 'New' });
  });
});

describe('the repository', () => {
  let state: ReturnType<typeof fakeRepository>;
  beforeEach(() => void (state = fakeRepository(gitlab, { 'a.txt': 'a\nb\nc\n', 'data.csv': 'x,y\n' }, ['data.csv'])));

  test.each([SHORT, 'main', HEAD.toUpperCase()])('commit_statuses takes %s', async (sha) => {
    expect((await server.call('repository.commit_statuses', { project_id, sha })).data.statuses).toHaveLength(1);
  });

  test('start_sha and last_commit_id take a short id', async () => {
    const update = { file_path: 'a.txt', content: 'b', last_commit_id: SHORT };
    await server.call('repository.file_update', { ...commit, ...update });
    await server.call('repository.commit_create', {
      ...commit,
      start_sha: SHORT,
      actions: [{ action: 'update', ...update }],
    });
    expect(writes(gitlab).map(({ body }) => body)).toMatchObject([
      { last_commit_id: HEAD },
      { start_sha: HEAD, actions: [{ last_commit_id: HEAD }] },
    ]);
  });

  test.each(['commit_cherry_pick', 'commit_revert'])('a dry run of %s is a success', async (name) => {
    const { data, text } = await server.call(`repository.${name}`, {
      project_id,
      sha: HEAD,
      branch: 'main',
      dry_run: true,
    });
    expect([data?.dry_run, text]).toEqual(['success', expect.stringContaining('nothing was committed')]);
  });

  test.each([
    ['pending', 'pending', 'unchanged'],
    ['running', 'running', 'unchanged'],
    ['pending', 'running', 'running'],
    ['running', 'pending', undefined],
  ])('commit_status_set from %s to %s gives %s', async (before, after, status) => {
    state.status = before;
    const { isError, data } = await server.call('repository.commit_status_set', {
      project_id,
      sha: HEAD,
      state: after,
    });
    expect(isError ? undefined : data.status).toBe(status);
  });

  test('file_metadata finds a file of a moved project', async () => {
    expect(
      (await server.call('repository.file_metadata', { project_id: 'acme/old', file_path: 'a.txt' })).data.size,
    ).toBe(6);
  });
});

describe('what makes private things public', () => {
  const asks = async (id: string, params: object) => {
    const { text, isError } = await server.call(id, { project_id, ...params });
    expect(writes(gitlab)).toHaveLength(isError ? 0 : 1);
    return /confirm=true/.test(text);
  };

  test.each([true, false])('confidential: false, where it is %s', async (confidential) => {
    fakeIssue(gitlab, { confidential });
    expect(await asks('issue.update', { issue_iid: 7, confidential: false })).toBe(confidential);
  });

  test.each([
    [{ visibility: 'private' }, { visibility: 'internal' }, true],
    [
      { visibility: 'public', issues_access_level: 'private', repository_access_level: 'private' },
      { visibility: 'public' },
      true,
    ],
    [{}, {}, true],
    [{ visibility: 'private' }, { visibility: 'private' }, false],
    [{ visibility: 'public' }, { visibility: 'internal' }, false],
  ])('an issue or a branch that goes from %j to %j', async (from, to, expected) => {
    for (const [id, params] of [
      ['issue.move', { issue_iid: 7, to_project_id: 43 }],
      ['merge_request.create', { source_branch: 'a', target_branch: 'b', title: 'T', target_project_id: 43 }],
    ] as const) {
      gitlab.reset();
      gitlab.on('GET', '/projects/42', { json: { id: 42, ...from } });
      gitlab.on('GET', '/projects/43', { json: { id: 43, ...to } });
      gitlab.on('POST', '*', { status: 201, json: { iid: 1 } });
      expect(await asks(id, params)).toBe(expected);
    }
  });
});

test('a due date that is none is refused, since GitLab would erase the stored one', async () => {
  const { text } = await server.call('issue.update', { project_id, issue_iid: 7, due_date: '2027-02-30' });
  expect([text, gitlab.requests]).toEqual([expect.stringContaining('real date'), []]);
});

describe('exclusions go by effect', () => {
  const excludeTools = [
    'branch.delete',
    'pipeline.create',
    'wiki.get',
    'mr_review.discussion_resolve',
    'repository.file_update',
  ];
  const limited = useEmbedded(gitlab, { excludeTools });

  test.each([
    ['merge_request.merge', { ...mr, should_remove_source_branch: true }],
    ['merge_request.update', { ...mr, remove_source_branch: true }],
    ['merge_request.create_pipeline', mr],
    ['wiki.list', { project_id, with_content: true }],
    ['issue.create', { project_id, title: 'T', merge_request_to_resolve_discussions_of: 7 }],
    ['repository.changelog_add', { project_id, version: '1.0.0' }],
  ])('%s', async (id, params) => {
    expect([(await limited.call(id, params, { confirm: true })).text, writes(gitlab)]).toEqual([
      expect.stringContaining('is excluded'),
      [],
    ]);
  });
});

describe('on Community Edition 16.0', () => {
  const old = useEdition(gitlab, '16.0.0', { enterprise: false });
  const issue = { project_id, issue_iid: 7 };

  test.each([
    ['issue.update', { ...issue, weight: 3 }, 'Premium'],
    ['issue.create', { project_id, title: 'T', epic_id: 3 }, 'Premium'],
    ['issue.create', { project_id, title: 'T', issue_type: 'test_case' }, 'Ultimate'],
    ['issue.list', { project_id, order_by: 'weight' }, 'Premium'],
    ['issue.link_create', { ...issue, target_project_id: 42, target_issue_iid: 8, link_type: 'blocks' }, 'Premium'],
    ['merge_request.list', { project_id, order_by: 'merged_at' }, '17.2'],
    ['merge_request.related_issues', mr, '17.1'],
    ['repository.contributors', { project_id, ref: 'topic' }, '17.4'],
    ['repository.compare', { project_id, from: 'a', to: 'b', unidiff: true }, '16.5'],
    ['repository.commit_statuses', { project_id, sha: HEAD, pipeline_id: 1 }, '17.9'],
    ['repository.commit_status_set', { project_id, sha: HEAD, state: 'skipped' }, '17.6'],
    ['search.code', { query: 'a' }, 'Premium'],
  ])('%s %j needs %s', async (id, params, need) => {
    gitlab.on('GET', '/search', { status: 400, json: { error: 'scope does not have a valid value' } });
    expect((await old.call(id, params)).text).toContain(`needs GitLab ${need}`);
  });

  test("a commit's merge requests are filtered here", async () => {
    gitlab.on('GET', '*/merge_requests', {
      json: [
        { iid: 1, state: 'closed' },
        { iid: 2, state: 'merged' },
      ],
    });
    const { data } = await old.call('repository.commit_merge_requests', { project_id, sha: HEAD, state: 'merged' });
    expect(data.merge_requests).toEqual([{ iid: 2, state: 'merged' }]);
  });
});

describe.each([
  ['18.3.0', { scope: 'all', reviewer_id: '5' }],
  ['18.4.0', { scope: 'reviews_for_me' }],
])('on %s', (version, query) => {
  const edition = useEdition(gitlab, version);

  test(`reviews_for_me is sent as ${JSON.stringify(query)}`, async () => {
    gitlab.on('GET', '/user', { json: { id: 5 } });
    gitlab.on('GET', '/merge_requests', { json: [] });
    await edition.call('merge_request.list_global', { scope: 'reviews_for_me' });
    expect(gitlab.requests.at(-1)!.query).toEqual(query);
  });
});
