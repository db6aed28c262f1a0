// A caller who follows what a result says gets all the data, or is told that it has moved.
import { useEmbedded } from '../support/embedded.js';
import { useGitLab, writes } from '../support/server.js';

const gitlab = useGitLab();
const server = useEmbedded(gitlab);

const cursorIn = ({ data }) => /continue_at: "([^"]+)"/.exec(data.warnings?.join() ?? '')?.[1];

test.each([
  ['a', [expect.stringContaining('an earlier commit')]],
  ['b', undefined],
])('a merge request at b warns of a head pipeline for %s only if that is another commit', async (sha, warnings) => {
  gitlab.on('GET', '/projects/42/merge_requests/1', {
    json: { iid: 1, sha: 'b', head_pipeline: { sha, status: 'success' } },
  });
  expect((await server.call('merge_request.get', { project_id: 42, merge_request_iid: 1 })).data.warnings).toEqual(
    warnings,
  );
});

describe('a list', () => {
  let open;
  const fill = (count, title = 't') =>
    (open = Array.from({ length: count }, (_, index) => ({ id: index + 1, iid: index + 1, title })));
  const list = (params = {}) => server.call('issue.list', { project_id: 42, state: 'opened', ...params });
  const iidsIn = ({ data }) => data.issues.map(({ iid }) => iid);

  // As lib/gitlab/pagination/offset_header_builder.rb answers.
  beforeEach(() =>
    gitlab.on('GET', '/projects/42/issues', ({ query }) => {
      const [page, pages] = [Number(query.page ?? 1), Math.max(1, Math.ceil(open.length / 20))];
      const counts = { page, 'per-page': 20, total: open.length, 'total-pages': pages };
      const headers = Object.entries({ ...counts, 'next-page': page < pages ? page + 1 : '' });
      return {
        json: open.slice((page - 1) * 20, page * 20),
        headers: Object.fromEntries(headers.map(([name, value]) => [`x-${name}`, `${value}`])),
      };
    }),
  );

  test('says how many remain when the page is past its end', async () => {
    fill(36);
    expect((await list()).text).toContain('page: 2');
    open.splice(0, 20);
    const { text, data } = await list({ page: 2 });
    expect(text).not.toContain('No issues found');
    expect(data.warnings).toEqual([expect.stringMatching(/16 remain.*page: 1/)]);
  });

  test('says when rows have moved onto a page that was already read, and only then', async () => {
    fill(60);
    await list();
    expect((await list({ page: 2 })).data.warnings).toBeUndefined();
    open.splice(0, 5);
    expect((await list({ page: 3 })).text).toMatch(/shrunk from 60 to 55.*up to 5/);
    expect((await list({ page: 3, state: 'all' })).data.warnings).toBeUndefined();
  });

  test('does not call an empty page the end when more follow', async () => {
    gitlab.on('GET', '/todos', { json: [], headers: { 'x-page': '1', 'x-next-page': '2' } });
    expect((await server.call('user.todo_list')).text).toMatch(/^No todos on this page[^]*page: 2/);
  });

  test('that is cut offers the next page only with the last of its rows', async () => {
    fill(36, 'word '.repeat(750));
    const seen = [];
    let part = await list();
    for (; cursorIn(part); part = await list({ continue_at: cursorIn(part) })) {
      expect(part.text).not.toContain('page: 2');
      seen.push(...iidsIn(part));
    }
    expect([...seen, ...iidsIn(part)]).toEqual(open.slice(0, 20).map(({ iid }) => iid));
    expect(part.data.next_steps).toEqual([expect.stringContaining('page: 2')]);
  });

  test('skips no row when one is deleted between two parts', async () => {
    fill(20, 'word '.repeat(750));
    const first = await list();
    open.splice(2, 1);
    const second = await list({ continue_at: cursorIn(first) });
    expect(second.text).toContain('has changed since the part before');
    expect(iidsIn(second)).toContain(iidsIn(first).at(-1) + 1);
  });

  test("gives no other row's text as the rest of one that has left", async () => {
    fill(2, 'word '.repeat(8000));
    const continue_at = /"(issues\.0\.title:[^"]+)"/.exec((await list()).data.warnings.join())[1];
    expect((await list({ continue_at })).isError).toBe(false);
    open.shift();
    expect((await list({ continue_at })).text).toContain('Call again without it');
  });
});

describe.each([
  ['prose', Array.from({ length: 1200 }, (_, index) => `- [ ] step number ${index} of the plan`).join('\n')],
  ['one letter', 'x'.repeat(50_000)],
])('a text of %s that was cut', (_name, body) => {
  const note = { project_id: 42, issue_iid: 1, note_id: 5 };
  const update = (text, options?) => server.call('issue.note_update', { ...note, body: text }, options);
  let first;

  beforeEach(async () => {
    gitlab.on('GET', '/projects/42/issues/1/notes/5', { json: { id: 5, body } });
    gitlab.on('PUT', '/projects/42/issues/1/notes/5', (request) => ({ json: { id: 5, body: request.body.body } }));
    first = await server.call('issue.note_get', note);
  });

  test('is not written back without confirmation, even after edits at both ends', async () => {
    const edited = `New start${first.data.body.slice(20, -20)} new end`;
    expect((await update(edited)).text).toContain(`only ${first.data.body.length} of ${body.length} characters`);
    expect(writes(gitlab)).toEqual([]);
    expect((await update(edited, { confirm: true })).isError).toBe(false);
  });

  test('in a batch names the call that gives the rest', async () => {
    const batch = await server.call('batch.run', { action: 'issue.note_get', each: [note] });
    expect(batch.data.warnings[0]).toContain("call issue.note_get alone, with this item's parameters and continue_at");
    const rest = await server.call('issue.note_get', { ...note, continue_at: cursorIn(batch) });
    expect(first.data.body + rest.data.body).toBe(body);
  });

  test('can be written back whole, or quoted', async () => {
    let whole = first.data.body;
    for (let part = first; cursorIn(part); whole += part.data.body)
      part = await server.call('issue.note_get', { ...note, continue_at: cursorIn(part) });
    expect(whole).toBe(body);
    expect((await update(`${whole} and more`)).isError).toBe(false);
    expect((await update(body.slice(0, 2000))).isError).toBe(false);
  });
});
