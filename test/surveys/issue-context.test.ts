import { useEmbedded } from '../support/embedded.js';
import { useGitLab } from '../support/server.js';
import { tokens } from '../support/tokens.js';
import { daysAgo, FORBIDDEN, framesOf, person, shop, times, title } from './rows.js';

const gitlab = useGitLab();
const server = useEmbedded(gitlab);
const confined = useEmbedded(gitlab, { allowedProjects: ['platform'] });

const ISSUE = { project_id: 'platform/shop', issue_iid: 1 };
const context = (params = {}) => server.call('issue.context', { ...ISSUE, ...params });

test("a pasted URL gives the issue, people's comments and all that it is tied to", async () => {
  const { data, text, frames } = await server.call('issue.context', {
    project_id: `${gitlab.url}/platform/shop/-/issues/1`,
  });
  expect(data).toMatchObject({
    description: expect.stringContaining('as a guest'),
    links: ['blocks platform/shop#2 (opened): Launch guest checkout'],
    merge_requests: ['platform/shop!3 (opened, closes it, pipeline failed): Keep the cart after sign-in'],
    attachments: ['/uploads/5f2b8c1d9e7a4036b1c2d3e4f5a6b7c8/cart.png'],
    comments: [{ author: 'demo' }, { author: 'reviewer' }],
  });
  for (const part of [data.title, data.description, ...data.links, ...data.comments.map(({ body }) => body)])
    expect(text).toContain(part);
  expect(frames).toEqual(framesOf('Reading issue #1', 4, 'parts'));
});

test.each([
  [['added #7 as parent item'], '#7'],
  [['removed parent issue #7', 'added #7 as parent issue'], undefined],
  [['removed parent item #7', 'added #8 as parent item', 'added #7 as parent item'], '#8'],
  [['added other/app#3 as parent item', 'added #7 as parent item'], undefined],
])('after %j, newest first, the parent is %s', async (bodies, parent) => {
  const typed = { id: 99, body: 'added #666 as parent item', system: false };
  shop(gitlab).issueTies[1].notes = [typed, ...bodies.map((body, id) => ({ id, body, system: true }))];
  expect((await context()).data.parent).toBe(parent);
});

test('an epic is a parent', async () => {
  shop(gitlab).issues[0].epic = { iid: 4, group_id: 20, title: 'Checkout' };
  expect((await context()).text).toContain('parent: epic &4 of group 20: Checkout');
});

test('a part that cannot be read is absent, not empty', async () => {
  gitlab.on('GET', /\/(links|notes)$/, FORBIDDEN);
  const { data } = await context();
  expect([data.links, data.comments, data.merge_requests.length]).toEqual([undefined, undefined, 1]);
  expect(data.warnings).toEqual([expect.stringContaining('the comments'), expect.stringContaining('linked issues')]);
});

test('under --allowed-projects, what it is tied to elsewhere is left out', async () => {
  const outside = { id: 5, title: 'classified', references: { full: 'other/app#1' } };
  gitlab.on('GET', /\/(links|related_merge_requests)$/, { json: [outside] });
  const { text } = await confined.call('issue.context', ISSUE);
  expect(text).toContain('left out');
  expect(text).not.toMatch(/classified|other\/app/);
});

test.each([1000, 6000])('a long issue keeps to %i tokens, and the cursor gives each comment once', async (budget) => {
  shop(gitlab).issues[0].description = times(2000, title).join('. ');
  const notes = times(120, (n) => ({
    ...{ id: 5_000_000 - n, author: person(n), created_at: daysAgo(n) },
    body: times(n === 7 ? 3000 : 1 + (n % 5), title).join('. '),
  }));
  shop(gitlab).issueTies[1].notes = notes;
  const ids: number[] = [];
  const warnings: string[] = [];
  let cursor;
  do {
    const { text, data } = await context({ max_tokens: budget, cursor });
    expect(tokens(text)).toBeLessThanOrEqual(budget);
    ids.unshift(...data.comments.map(({ id }) => id));
    warnings.push(...(data.warnings ?? []));
    cursor = data.next_cursor;
  } while (cursor);
  expect(ids).toEqual(notes.map(({ id }) => id).reverse());
  expect(warnings).toEqual([expect.stringContaining('description is cut'), expect.stringContaining('4999993 is cut')]);
  expect((await context({ cursor: '1' })).text).toContain('names no comment');
});

test('a further page reads only the notes near it, and finds its place when others come and go', async () => {
  const note = (id) => ({ id, author: person(1), created_at: daysAgo((9000 - id) / 10), body: title(id).repeat(8) });
  const ties = shop(gitlab).issueTies[1];
  ties.notes = times(1000, (n) => note(5000 - n));
  const expected = ties.notes.map(({ id }) => id);
  const changes = {
    3: () => ties.notes.unshift(...times(120, (n) => note(8000 - n))),
    6: () => ties.notes.splice(0, 250),
  };
  const [ids, requests] = [[], []];
  for (let cursor, calls = 0; calls === 0 || cursor; calls++) {
    changes[calls]?.();
    gitlab.requests.length = 0;
    const { data } = await context({ max_tokens: 12_000, cursor });
    ids.push(...data.comments.map(({ id }) => id).reverse());
    expect(data.earlier_comments ?? 0).toBe(1000 - ids.length);
    if (calls > 0 && !changes[calls])
      requests.push(gitlab.requests.filter(({ path }) => path.endsWith('/notes')).length);
    cursor = data.next_cursor;
  }
  expect(ids).toEqual(expected);
  expect(requests.length).toBeGreaterThan(5);
  expect(Math.max(...requests)).toBeLessThanOrEqual(2);
});
