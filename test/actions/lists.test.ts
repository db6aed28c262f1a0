// max_rows, count_by and fields, which every list has.
import fc from 'fast-check';
import { useEmbedded } from '../support/embedded.js';
import { useGitLab } from '../support/server.js';

const gitlab = useGitLab();
const server = useEmbedded(gitlab);

const person = (username) => ({ id: username.length, username, name: `Name of ${username}`, web_url: 'https://x/y' });
const issue = (iid, more = {}) => ({
  id: iid,
  iid,
  title: `Issue ${iid}`,
  labels: iid % 3 === 0 ? ['bug', 'token'] : iid % 3 === 1 ? ['bug'] : [],
  assignees: iid % 2 ? [person('dev'), person('lead')] : [],
  milestone: iid % 5 === 0 ? { id: 9, title: 'Sprint 4' } : null,
  time_stats: { human_time_estimate: '2h' },
  ...more,
});
const issues = (count, more?) => Array.from({ length: count }, (_, index) => issue(index + 1, more));

/** As lib/gitlab/pagination/offset_header_builder.rb answers. Above 10,000 rows it leaves the totals out. */
function serve(rows, { counts = true, path = '/projects/42/issues' } = {}) {
  gitlab.on('GET', path, ({ query }) => {
    const [page, size] = [Number(query.page ?? 1), Number(query.per_page ?? 20)];
    const pages = Math.max(1, Math.ceil(rows.length / size));
    const totals = counts && { 'x-total': `${rows.length}`, 'x-total-pages': `${pages}` };
    return {
      json: rows.slice((page - 1) * size, page * size),
      headers: {
        'x-page': `${page}`,
        'x-per-page': `${size}`,
        'x-next-page': page < pages ? `${page + 1}` : '',
        ...totals,
      },
    };
  });
}

const list = (params) => server.call('issue.list', { project_id: 42, ...params });
const pagesRead = () => gitlab.requests.filter(({ path }) => path.endsWith('/issues')).length;
const cursorIn = ({ text }) => /continue_at: "([^"]+)"/.exec(text)?.[1];
const upTo = (last, first = 1) => Array.from({ length: last - first + 1 }, (_, index) => first + index);

async function follow(params, action = 'issue.list', key = 'issues') {
  const parts = [await server.call(action, { project_id: 42, ...params })];
  while (cursorIn(parts.at(-1)))
    parts.push(await server.call(action, { project_id: 42, ...params, continue_at: cursorIn(parts.at(-1)) }));
  return { parts, rows: parts.flatMap(({ data }) => data[key]) };
}

describe('max_rows', () => {
  test('follows pages with a frame for each, and says that more exist', async () => {
    serve(upTo(400).map((iid) => ({ iid })));
    const { data, frames } = await list({ max_rows: 250 });
    expect(data.issues.map(({ iid }) => iid)).toEqual(upTo(250));
    expect(frames.map(({ progress, total }) => `${progress}/${total}`)).toEqual(['100/250', '200/250', '250/250']);
    expect(data.next_steps).toEqual([expect.stringContaining('400 in all')]);
  });

  test('is one silent request where one page does', async () => {
    serve(issues(60));
    const { data, frames } = await list({ max_rows: 500 });
    expect([data.issues.length, data.next_steps, frames, pagesRead()]).toEqual([60, undefined, [], 1]);
  });

  test('starts at the page that is named', async () => {
    serve(issues(90));
    expect((await list({ page: 2, max_rows: 30 })).data.issues.map(({ iid }) => iid)).toEqual(upTo(50, 21));
  });

  test('gives each row once over the parts of a long list, and reads about one page for each part', () =>
    fc.assert(
      fc.asyncProperty(
        fc.nat(700),
        fc.integer({ min: 1, max: 700 }),
        fc.nat(900),
        fc.boolean(),
        async (length, max_rows, width, counts) => {
          gitlab.reset();
          serve(issues(length, { title: 'word '.repeat(width / 5) }), { counts });
          const { parts, rows } = await follow({ max_rows });
          expect(rows.map(({ iid }) => iid)).toEqual(upTo(Math.min(length, max_rows)));
          expect(pagesRead()).toBeLessThanOrEqual(parts.length + Math.ceil(rows.length / 100));
        },
      ),
      { seed: 12, numRuns: 12 },
    ));

  test('follows a keyset list', async () => {
    const params = { project_id: 'demo/app', pagination: 'keyset', per_page: 10, max_rows: 100 };
    const { rows } = await follow(params, 'branch.list', 'branches');
    expect(new Set(rows.map(({ name }) => name)).size).toBe(45);
  });

  test('a row that is too large alone can be read to its end', async () => {
    serve([issue(1), issue(2, { title: 'long '.repeat(9000) })]);
    const second = await list({ max_rows: 5, continue_at: cursorIn(await list({ max_rows: 5 })) });
    const rest = await list({ max_rows: 5, continue_at: cursorIn(second) });
    expect(second.data.issues[0].title + rest.data['issues.0.title']).toBe('long '.repeat(9000));
  });

  test('a row that a new one pushes onto the next page is given once', async () => {
    const rows = upTo(150).map((iid) => ({ iid }));
    serve(rows);
    const held = gitlab.hold('GET', '/projects/42/issues', { skip: 1 });
    const listing = list({ max_rows: 500 });
    await held.arrived;
    rows.unshift({ iid: 0 });
    held.release();
    expect((await listing).data.issues.map(({ iid }) => iid)).toEqual(upTo(150));
  });

  test('says so if rows left the list between two parts', async () => {
    const rows = issues(300, { title: 'word '.repeat(100) });
    serve(rows);
    const continue_at = cursorIn(await list({ max_rows: 300 }));
    rows.splice(0, 10);
    expect((await list({ max_rows: 300, continue_at })).text).toContain('shrunk from 300 to 290');
  });

  test.each([
    { max_rows: 5, continue_at: '@x' },
    { continue_at: '@1.1.0.1' },
    { max_rows: 5, continue_at: '@7.0.0.1' },
  ])('refuses %j', async (params) => {
    serve(issues(3));
    expect(await list(params)).toMatchObject({ isError: true, text: expect.stringContaining('continue_at') });
  });
});

describe('count_by', () => {
  const pairs = (counts) => counts.map(({ value, count }) => [value, count]);

  test('counts every page by each field, and names people and milestones', async () => {
    serve(issues(750));
    const { data, frames } = await list({ count_by: ['labels', 'assignees.username', 'assignees', 'milestone'] });
    expect([data.counted, data.issues, frames.at(-1)]).toEqual([
      750,
      undefined,
      expect.objectContaining({ progress: 750, total: 750 }),
    ]);
    expect(pairs(data.counts.labels)).toEqual([
      ['bug', 500],
      [null, 250],
      ['token', 250],
    ]);
    expect(pairs(data.counts['assignees.username'])).toEqual([
      ['dev', 375],
      ['lead', 375],
      [null, 375],
    ]);
    expect(data.counts.assignees).toEqual(data.counts['assignees.username']);
    expect(pairs(data.counts.milestone)).toEqual([
      [null, 600],
      ['Sprint 4', 150],
    ]);
  });

  test('counts members by the name of their role', async () => {
    gitlab.on('GET', '/projects/42/members*', { json: [{ access_level: 30 }, { access_level: 30 }] });
    const { data } = await server.call('project.members', { project_id: 42, count_by: 'role' });
    expect(pairs(data.counts.role)).toEqual([['developer', 2]]);
  });

  test('says when it did not count all', async () => {
    serve(issues(300));
    const { data } = await list({ count_by: 'labels', max_rows: 120 });
    expect([data.counted, data.warnings]).toEqual([120, [expect.stringContaining('first 120 rows of 300')]]);
  });

  test.each([
    ['lables', /no field "lables".*labels/],
    ['time_stats', /time_stats\.human_time_estimate/],
    ['id.x', /no field/],
  ])('refuses %s, and says what there is', async (count_by, message) => {
    serve(issues(5));
    expect(await list({ count_by })).toMatchObject({ isError: true, text: expect.stringMatching(message) });
  });

  test.each([
    ['ci_variable.list', 'variables', { key: 'A', value: 'hunter2hunter2' }, 'value'],
    ['project.hook_list', 'hooks', { id: 1, url: 'https://me:hunter2hunter2@example.com/' }, 'url'],
    ['project.hook_list', 'hooks', { id: 1, url_variables: [{ name: 'hunter2hunter2' }] }, 'url_variables'],
  ])('%s shows no secret', async (action, path, row, count_by) => {
    serve([row], { path: `/projects/42/${path}` });
    const { text } = await server.call(action, { project_id: 42, count_by });
    expect([gitlab.requests.at(-1).path, text]).toEqual([
      `/projects/42/${path}`,
      expect.not.stringContaining('hunter2'),
    ]);
  });
});

describe('fields', () => {
  beforeEach(() => serve(issues(4, { reviewers: [person('qa'), person('ops')] })));

  test('shows a list of people by name, in the table', async () => {
    const { data, text } = await list({ fields: ['reviewers'] });
    expect(data.issues[0].reviewers).toEqual([{ username: 'qa' }, { username: 'ops' }]);
    expect(text).toMatch(/reviewers\.username=qa, ops[^]*^iid\|/m);
  });

  test('gives them whole with .*', async () => {
    expect((await list({ fields: ['reviewers.*'] })).data.issues[0].reviewers[0]).toEqual(person('qa'));
  });

  test('finds a nested field by its own name', async () => {
    const { data } = await list({ fields: ['human_time_estimate'] });
    expect([data.issues[0].time_stats, data.warnings]).toEqual([{ human_time_estimate: '2h' }, undefined]);
  });

  test('names a slip inside an object', async () => {
    expect((await list({ fields: ['time_stats.estimate'] })).text).toContain('no field time_stats.estimate');
  });
});
