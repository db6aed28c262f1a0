import { useEmbedded } from '../support/embedded.js';
import { startInProcess } from '../support/in-process.js';
import { useGitLab, writes } from '../support/server.js';
import { tokens } from '../support/tokens.js';

const gitlab = useGitLab();
const records = [];
const server = useEmbedded(gitlab, { hooks: [{ ended: (record) => void records.push(record) }] });

const ISSUE = '/projects/42/issues/:iid';
const iidOf = ({ path }) => Number(path.split('/')[4]);
const issues = (count) => Array.from({ length: count }, (_, index) => ({ issue_iid: index + 1 }));
const closing = (each) => ({ action: 'issue.update', params: { project_id: 42, state_event: 'close' }, each });
const deleting = { action: 'issue.delete', params: { project_id: 42 }, each: issues(3) };
const reading = { action: 'issue.get', params: { project_id: 42 }, each: issues(2) };

beforeEach(() => {
  records.length = 0;
  gitlab.on('GET', ISSUE, (request) => ({ json: { iid: iidOf(request), title: `Bug ${iidOf(request)}` } }));
  gitlab.on('PUT', ISSUE, (request) => ({ json: { iid: iidOf(request), state: 'closed' } }));
  gitlab.on('DELETE', ISSUE, { status: 204 });
  gitlab.on('POST', `${ISSUE}/notes`, (request) => ({
    status: 201,
    json: { id: 900 + iidOf(request), ...request.body },
  }));
});

test('closes 45 issues with a comment in one call, each comment before its close', async () => {
  const comment = { action: 'issue.note_create', body: 'Stale.' };
  const each = issues(45).flatMap((issue) => [{ ...comment, ...issue }, issue]);
  const { data, text, frames } = await server.call('batch.run', closing(each));

  expect(data).toMatchObject({ succeeded: 90, failed: 0, not_tried: 0 });
  for (const { issue_iid } of issues(45))
    expect(
      writes(gitlab)
        .filter((request) => iidOf(request) === issue_iid)
        .map(({ method }) => method),
    ).toEqual(['POST', 'PUT']);
  expect(frames.map(({ progress, total }) => [progress, total])).toEqual([0, ...each].map((_, done) => [done, 90]));
  expect(tokens(text)).toBeLessThan(400);
  expect(records.filter(({ via }) => via === 'batch.run')).toHaveLength(90);
});

test('runs items on different objects side by side', async () => {
  const first = gitlab.hold('PUT', '/projects/42/issues/1');
  const { data } = await server.call('batch.run', closing(issues(20)), {
    onFrame: ({ progress }) => progress === 19 && first.release(),
  });
  expect(data.succeeded).toBe(20);
});

test('runs 16 items at once', async () => {
  const held = issues(16).map(({ issue_iid }) => gitlab.hold('PUT', `/projects/42/issues/${issue_iid}`));
  const call = server.call('batch.run', closing(issues(17)));
  await Promise.all(held.map(({ arrived }) => arrived));
  expect(writes(gitlab)).toHaveLength(16);
  for (const { release } of held) release();
  expect((await call).data.succeeded).toBe(17);
});

test('looks up the names of different items side by side, and each name once', async () => {
  const held = [gitlab.hold('GET', '/users'), gitlab.hold('GET', '/users')];
  const each = issues(4).map((issue, index) => ({ ...issue, assignees: [index % 2 ? 'demo' : 'reviewer'] }));
  const call = server.call('batch.run', closing(each));
  await Promise.all(held.map(({ arrived }) => arrived));
  for (const { release } of held) release();
  expect((await call).data.succeeded).toBe(4);
  expect(gitlab.requests.filter(({ path }) => path === '/users')).toHaveLength(2);
});

test('items on different threads run side by side, between those on the whole merge request', async () => {
  const [a, b] = ['a', 'b'].map((letter) => letter.repeat(40));
  gitlab.on('*', '/projects/42/merge_requests/1*', { json: { id: 1 } });
  const first = gitlab.hold('POST', `*/discussions/${a}/notes`);
  const reply = (discussion_id) => ({ action: 'mr_review.discussion_reply', discussion_id, body: 'Done.' });
  const whole = { action: 'merge_request.get' };
  const each = [
    whole,
    reply(a),
    { action: 'mr_review.discussion_resolve', discussion_id: a, resolved: true },
    reply(b),
    whole,
  ];
  const sent = () =>
    gitlab.requests.filter(({ path }) => path.includes('/merge_requests/')).map(({ method }) => method);
  let whileHeld;
  const onFrame = ({ progress }) =>
    progress === 2 && void first.arrived.then(() => ((whileHeld = sent()), first.release()));
  await server.call('batch.run', { params: { project_id: 42, merge_request_iid: 1 }, each }, { onFrame });
  expect(whileHeld).toEqual(['GET', 'POST', 'POST']);
  expect(sent()).toEqual(['GET', 'POST', 'POST', 'PUT', 'GET']);
});

test('makes a branch before the commit to it, and opens the merge request after that', async () => {
  gitlab.on('POST', '/projects/42/*', { status: 201, json: { iid: 5, name: 'fix', file_path: 'a' } });
  const each = [
    { action: 'branch.create', params: { branch_name: 'fix', ref: 'main' } },
    { action: 'repository.file_create', params: { branch: 'fix', file_path: 'a', content: 'a', commit_message: 'm' } },
    { action: 'merge_request.create', params: { source_branch: 'fix', target_branch: 'main', title: 't' } },
  ];
  gitlab.on('POST', '/projects/42/repository/branches', { status: 400, json: { message: 'Exists' } }, { times: 1 });
  expect((await server.call('batch.run', { params: { project_id: 42 }, each })).text).toMatch(/Items 2-3: Not tried/);
  expect(writes(gitlab)).toHaveLength(1);
  const { data } = await server.call('batch.run', { params: { project_id: 42 }, each });
  expect(data.results).toContainEqual({ item: 3, iid: 5 });
});

test('names each failure, each warning and what was not tried', async () => {
  gitlab.on('PUT', '/projects/42/issues/2', { status: 403, json: { message: '403 Forbidden' } });
  gitlab.on('PUT', '/projects/42/issues/3', { json: { iid: 3, state: 'opened' } });
  const { data } = await server.call('batch.run', closing([...issues(3), { issue_iid: 2 }]));
  expect(data).toMatchObject({
    succeeded: 2,
    failed: 1,
    not_tried: 1,
    unfinished: 'Items 2, 4',
    failures: [
      { items: 'Item 2', error: expect.stringContaining('403') },
      { items: 'Item 4', error: expect.stringContaining('an earlier item') },
    ],
    warnings: [expect.stringMatching(/^Item 3: .*state/)],
  });
});

test('stops once GitLab refuses the token, and is then an error', async () => {
  gitlab.on('PUT', ISSUE, { status: 401, json: { message: '401 Unauthorized' } });
  const { isError, text } = await server.call('batch.run', closing(issues(100)));
  expect([isError, text]).toEqual([true, expect.stringMatching(/None of the 100[^]*-100: Not tried/)]);
  expect(writes(gitlab).length).toBeLessThan(20);
});

test('a 429 holds back every item for as long as GitLab says, and the refused item is sent again', async () => {
  const timed = await startInProcess(gitlab);
  const start = timed.clock.now();
  const times = [];
  gitlab.on('PUT', ISSUE, (request) => {
    times.push(timed.clock.now() - start);
    const refusal = { status: 429, headers: { 'retry-after': '60' }, json: { message: 'Retry later' } };
    return times.length === 1 ? refusal : { json: { iid: iidOf(request), state: 'closed' } };
  });
  const { data } = await timed.fastForward(timed.call('batch.run', closing(issues(60))));
  await timed.close();
  expect([data.succeeded, times.length]).toEqual([60, 61]);
  expect(times.filter((time) => time >= 60_000).length).toBeGreaterThan(40);
});

test.each([
  [closing([{ issue_iid: 1 }, { issue_iid: 'x' }, {}]), /Item 2: issue_iid must[^]*Item 3: issue_iid is required/],
  [{ ...closing(issues(3)), params: { project_id: 42, stat: 'close' } }, /Items 1-3: Unknown parameter "stat"/],
  [{ params: { project_id: 42, typo: 1 }, each: [{ action: 'project.star' }] }, /No item's action takes typo/],
  [closing([{ issue_iid: 1 }, { action: 'issue.nothing' }]), /Item 2: Unknown action/],
  [closing([{ action: 'batch.run', params: { each: [] } }]), /cannot hold a batch/],
  [{ each: [{}] }, /action is required/],
  [closing(issues(501)), /1 to 500 items/],
  [{ ...closing(issues(500)), params: { description: 'x'.repeat(40_000) } }, /too large to copy/],
  [{ ...closing(issues(2)), continue_at: 'results:1' }, /Only a batch of reads/],
])('checks every item before the first write: %#', async (params, message) => {
  expect((await server.call('batch.run', params)).text).toMatch(message);
  expect(writes(gitlab)).toEqual([]);
});

test('reads no further once it has 1 MiB, and names the rest', async () => {
  gitlab.on('GET', ISSUE, { json: { iid: 1, description: 'word '.repeat(5000) } });
  const { data } = await server.call('batch.run', { ...reading, each: issues(80) });
  expect([data.succeeded < 60, data.unfinished]).toEqual([true, expect.stringMatching(/-80$/)]);
});

test('a destructive batch needs one confirmation', async () => {
  expect((await server.call('batch.run', deleting)).text).toContain('would run issue.delete 3 times');
  expect(writes(gitlab)).toEqual([]);
  expect((await server.call('batch.run', deleting, { confirm: true })).data.succeeded).toBe(3);
});

describe('on the individual surface', () => {
  const asking = useEmbedded(gitlab, { toolSurface: 'individual' });

  test('the user is asked once for all items, and an item asks nothing itself', async () => {
    const asked = [];
    const answer = ({ message }) => (asked.push(message), { action: 'accept', content: { confirmed: true } });
    const each = [...deleting.each, { action: 'interactive.issue_create' }];
    const { data } = await asking.call('batch.run', { ...deleting, each }, { answer });
    expect([asked.length, data.succeeded, data.unfinished]).toEqual([1, 3, 'Item 4']);
  });
});

describe.each([
  [{ readOnly: true }, /read-only mode/],
  [{ safeMode: true }, /status: preview|status=preview/],
  [{ excludeTools: ['issue.delete'] }, /excluded/],
  [{ actions: ['batch', 'issue.get'] }, /Unknown action/],
])('with %j', (options, answer) => {
  const guarded = useEmbedded(gitlab, options);

  test('reads give their data, and no write gets through', async () => {
    expect((await guarded.call('batch.run', reading)).data.results).toMatchObject([
      { item: 1, title: 'Bug 1' },
      { item: 2, title: 'Bug 2' },
    ]);
    expect((await guarded.call('batch.run', deleting, { confirm: true })).text).toMatch(answer);
    expect(writes(gitlab)).toEqual([]);
  });
});

describe('the read tool', () => {
  const read = (action, params) => server.callTool('gitlab_read_action', { action, params, confirm: true });

  test('is marked read-only, and is the one that a search names for a read', async () => {
    const { tools } = await server.client.listTools();
    expect(tools.filter((tool) => tool.annotations.readOnlyHint).map(({ name }) => name)).toEqual([
      'gitlab_find_action',
      'gitlab_read_action',
    ]);
    const toolFor = async (query) => (await server.callTool('gitlab_find_action', { query })).data.results[0].run_with;
    expect([await toolFor('issue.get'), await toolFor('issue.update')]).toEqual([
      'gitlab_read_action',
      'gitlab_execute_action',
    ]);
    expect(server.client.getInstructions()).toContain('gitlab_read_action');
  });

  test('runs reads, and refuses whatever writes to GitLab or to disk', async () => {
    expect((await read('issue.get', { project_id: 42, issue_iid: 1 })).data.title).toBe('Bug 1');
    expect((await read('batch.run', reading)).data.succeeded).toBe(2);
    gitlab.requests.length = 0;
    for (const [action, params] of [
      ['issue.close', { project_id: 42, issue_iid: 1 }],
      ['batch.run', deleting],
      ['repository.file_get', { project_id: 1, file_path: 'README.md', output_path: '/tmp/never' }],
    ])
      expect((await read(action, params)).text).toContain('run it with gitlab_execute_action');
    expect(gitlab.requests).toEqual([]);
  });

  describe('where the execute tool is excluded', () => {
    const closed = useEmbedded(gitlab, { excludeTools: ['gitlab_execute_action'] });

    test('is gone too', async () => {
      await expect(closed.callTool('gitlab_read_action', { action: 'user.current' })).rejects.toThrow('Unknown tool');
    });
  });
});
