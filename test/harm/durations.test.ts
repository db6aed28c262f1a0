// Durations and name patterns as people type them. GitLab would misread most of those that are refused here.
import { fakeRegistry } from '../support/handlers/registry.js';
import { useEmbedded } from '../support/embedded.js';
import { useGitLab, writes } from '../support/server.js';

const gitlab = useGitLab();
const server = useEmbedded(gitlab, { yoloMode: true });

const issue = { project_id: 42, issue_iid: 1 };
const images = { project_id: 42, repository_id: 1 };
const prune = (params: object) =>
  server.call('package.registry_tag_delete_bulk', { ...images, name_regex_delete: '.*', ...params });

async function expectRefusal(reply: Promise<{ isError: boolean; text: string }>, says: string) {
  expect([await reply, writes(gitlab)]).toMatchObject([{ isError: true, text: expect.stringContaining(says) }, []]);
}

describe('time tracking', () => {
  beforeEach(() => gitlab.on('POST', '*', { status: 201, json: { time_estimate: 0 } }));

  test.each([
    ...['1h30m', '1h30', '1h 30', ' 1H30M ', '1 hour and 30 minutes', '1 hr, 30 min', 'PT1H30M', '+1h30m'].map(
      (typed) => [typed, '1h30m'],
    ),
    ['1,5h', '1.5h'],
    ['.5 days', '0.5d'],
    [' -1h', '-1h'],
    ['− 1 week 2d', '-1w2d'],
    ['1 month', '1mo'],
    ['PT45M', '45m'],
  ])('%j is logged as %s', async (duration, sent) => {
    await server.call('issue.spent_time_add', { ...issue, duration });
    expect(writes(gitlab).map(({ body }) => body)).toEqual([{ duration: sent }]);
  });

  test.each([
    '90',
    '1:30',
    '1M',
    '2-3h',
    '1d4',
    '1h5',
    '1h 2h',
    '1,500h',
    '1y',
    'P1D',
    'soon',
    '0h',
    ' ',
    '1'.repeat(1e5),
  ])('is refused (%#)', (duration) =>
    expectRefusal(server.call('issue.spent_time_add', { ...issue, duration }), 'duration must'),
  );

  test('an estimate may be zero, and not negative', async () => {
    const estimate = (duration: string) =>
      server.call('merge_request.time_estimate_set', { project_id: 42, merge_request_iid: 1, duration });
    await expectRefusal(estimate('-1h'), 'no sign');
    await estimate('0');
    expect(writes(gitlab)[0].body).toEqual({ duration: '0h' });
  });
});

describe('deleting many image tags', () => {
  let tags: Set<string>;
  beforeEach(() => void (tags = fakeRegistry(gitlab, ['dev', 'develop', 'test', 'smoke-test', 'v1.0'])));

  test.each([
    ['7d', '7d'],
    ['30 Days ago', '30d'],
    ['6 months', '6month'],
    ['1month', '1month'],
    ['30 minutes', '30m'],
  ])('older than %j is sent as %s', async (older_than, sent) => {
    await prune({ older_than });
    expect(writes(gitlab)[0].query.older_than).toBe(sent);
  });

  test.each(['6m', '6M', '30', '20240101', '2024-01-01', 'P6M', '30 Tage', '0d', '-7d'])(
    'older than %j is refused',
    (older_than) => expectRefusal(prune({ older_than }), 'older_than must'),
  );

  test.each([
    [{ name_regex_delete: 'dev|test' }, ['develop', 'smoke-test', 'v1.0']],
    [{ name_regex_keep: '^v.*' }, ['v1.0']],
    [{ name_regex_keep: '^v\\d*\\.\\d*$' }, ['v1.0']],
    [{ name_regex_keep: '.*test$' }, ['test', 'smoke-test']],
  ])('%j leaves %j', async (patterns, left) => {
    await prune(patterns);
    expect([...tags]).toEqual(left);
  });

  test.each(['^v', '-test$', 'v*', 'v*|main'])('to keep %j is ambiguous', (name_regex_keep) =>
    expectRefusal(prune({ name_regex_keep }), 'whole name'),
  );

  test('a second request within the hour is told to wait', async () => {
    await prune({});
    expect((await prune({})).text).toMatch(/^(?!.*Correct the).*Wait/s);
  });
});
