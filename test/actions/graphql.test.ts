// What every GraphQL action has: errors, retries, paging, places and confinement.
import { useEmbedded } from '../support/embedded.js';
import { connection, GRAPHQL, useGraphql } from '../support/graphql.js';
import { useGitLab } from '../support/server.js';

const gitlab = useGitLab();
const server = useEmbedded(gitlab);
const graphql = useGraphql(gitlab);

const gid = (type: string, id: number) => `gid://gitlab/${type}/${id}`;
const row = (iid: number, path = 'demo/app', more = {}) => ({
  id: gid('WorkItem', 100 + iid),
  gid: gid('WorkItem', 100 + iid),
  iid: `${iid}`,
  reference: `${path}#${iid}`,
  title: `Item ${iid}`,
  state: 'OPEN',
  ...more,
});
const page = (rows: unknown[], next?: string) => ({
  namespace: { workItems: { count: 3, ...connection(rows, next) } },
});
const item = { full_path: 'demo/app', work_item_iid: 1 };
const listItems = (more = {}) => server.call('issue.work_item_list', { full_path: 'demo/app', ...more });
const createCadence = () => server.call('issue.iteration_cadence_create', { group_id: 'platform', title: 'Sprints' });
const DENIED =
  "The resource that you are attempting to access does not exist or you don't have permission to perform this action";

describe('a failure', () => {
  test.each([
    ['no namespace', { namespace: null }, undefined, /no project or group "demo\/app".*no access/],
    ['no item', { namespace: { workItem: null } }, undefined, /no work item 1\b/],
    ['a timeout', { namespace: { workItem: null } }, ['Timeout on Namespace.workItem'], /could not answer: Timeout/],
    ['an unknown field', undefined, ["Field 'x' doesn't exist on type 'WorkItem'"], /version or edition lacks/],
    ['an empty reply', undefined, undefined, /without data/],
  ])('of a query is an error: %s', async (_what, data, errors, message) => {
    graphql.on(/workItem/, data, errors);
    expect(await server.call('issue.work_item_get', item)).toMatchObject({
      isError: true,
      text: expect.stringMatching(message),
    });
  });

  test.each([
    ["the payload's errors", { errors: ['Title is too long'] }, undefined, /refused: Title is too long/],
    ['a denial', null, [DENIED], /permission.*Premium.*Planner role/],
    ['a null payload', null, undefined, /may have succeeded/],
    ['a timeout', null, ['Timeout on Mutation.iterationCadenceCreate'], /may have succeeded/],
  ])('of a mutation is an error: %s', async (_what, payload, errors, message) => {
    graphql.on(/mutation/, { iterationCadenceCreate: payload }, errors);
    expect(await createCadence()).toMatchObject({ isError: true, text: expect.stringMatching(message) });
    expect(graphql.inputs()).toHaveLength(1);
  });

  test('to show what was written is no failure of the write', async () => {
    graphql.on(/mutation/, { iterationCadenceCreate: { errors: [], iterationCadence: null } });
    expect(await createCadence()).toMatchObject({
      isError: false,
      text: expect.stringContaining('did not show the result'),
    });
  });

  test('of some rows leaves the others with a note, but stops a write that depends on the read', async () => {
    graphql.on(/workItems/, page([row(1), null]), ['Timeout on WorkItem.title']);
    expect((await listItems()).text).toMatch(/Item 1[^]*Some rows or fields are missing/);
    graphql.on(/workItem\(/, { namespace: { workItem: row(1, 'demo/app', { description: null }) } }, ['Timeout']);
    expect((await server.call('issue.work_item_update', { ...item, description: 'New' })).isError).toBe(true);
    expect(graphql.inputs()).toEqual([]);
  });

  test('with 502 is retried for a query, and never for a mutation', async () => {
    graphql.on(/workItems/, page([row(1)]));
    gitlab.on('POST', GRAPHQL, { status: 502, json: {} }, { times: 1 });
    expect((await listItems()).isError).toBe(false);
    gitlab.on('POST', GRAPHQL, { status: 502, json: { errors: [{ message: 'Upstream broke' }] } }, { times: 1 });
    expect((await createCadence()).text).toMatch(/502: Upstream broke. The write may have succeeded/);
    expect(graphql.inputs()).toHaveLength(1);
  });
});

describe('a list', () => {
  beforeEach(() => {
    graphql.on(/workItems/, page([row(1), row(2)], 'abc'));
    graphql.on(/after: "abc"/, page([row(3)]));
  });

  test('says how to get its next page, under either name', async () => {
    const { text, data } = await listItems({ per_page: 2 });
    const { next_page_token } = data.pagination;
    expect(text).toContain(`page_token: "${next_page_token}"`);
    for (const next of [{ page_token: next_page_token }, { after: next_page_token }, { after: 'abc' }]) {
      expect((await listItems({ first: 2, ...next })).data).toMatchObject({
        work_items: [{ id: 103, iid: 3 }],
        pagination: { page: 2, per_page: 2, total_items: 3, has_more: false },
      });
    }
  });

  test('follows pages, and counts', async () => {
    expect((await listItems({ max_rows: 50 })).data.work_items).toHaveLength(3);
    expect((await listItems({ count_by: ['state'] })).data.counts).toEqual({ state: [{ value: 'opened', count: 3 }] });
  });

  test('goes on backwards once it has started so', async () => {
    const pageInfo = { hasPreviousPage: true, startCursor: 'xyz' };
    graphql.on(/last: /, { namespace: { workItems: { nodes: [row(3)], pageInfo } } });
    await listItems({ page_token: (await listItems({ last: 1 })).data.pagination.next_page_token });
    expect(graphql.queries().at(-1)).toContain('(last: 20, before: "xyz")');
    expect((await listItems({ first: 1, last: 1 })).text).toContain('Give one pair');
  });

  test('keeps a text as text', async () => {
    const search = '") { id } } x: currentUser { \\ \n $a';
    await listItems({ search });
    expect(graphql.queries()[0]).toContain(`search: ${JSON.stringify(search)}`);
  });

  test('asks for no field that is not declared', async () => {
    const { text } = await listItems({ fields: ['weight', 'create_note_email'] });
    expect(graphql.queries()[0]).toContain('weight');
    expect(graphql.queries()[0]).not.toMatch(/email|milestone/i);
    expect(text).toContain('no field create_note_email');
  });

  test('says where a list inside a row was cut', async () => {
    graphql.on(
      /workItems/,
      page([row(1, 'demo/app', { widgets: [{ labels: connection([{ title: 'a' }], 'more') }] })]),
    );
    expect((await listItems()).text).toContain('A list of labels has more');
  });
});

test('a number becomes the full path, unless a project and a group both have it', async () => {
  graphql.on(/workItems/, page([]));
  gitlab.on('GET', '/projects/42', { json: { id: 42, path_with_namespace: 'team/api' } });
  await listItems({ full_path: 42 });
  expect(graphql.queries()).toEqual([expect.stringContaining('fullPath: "team/api"')]);
  gitlab.on('GET', '/groups/42', { json: { id: 42, full_path: 'other' } });
  expect((await listItems({ full_path: 42 })).text).toContain('both the project team/api and the group other');
});

describe('under --allowed-projects', () => {
  const confined = useEmbedded(gitlab, { allowedProjects: ['demo/app'] });
  beforeEach(() => {
    graphql.on(/workItem\(iid/, { namespace: { workItem: row(1) } });
    graphql.on(/mutation/, { workItemUpdate: { errors: [], workItem: row(1) } });
  });

  test.each([
    ['secret/app', false],
    ['demo/app-2', false],
    ['demo/app', true],
  ])('an id of an item in %s is sent: %s', async (fullPath, isSent) => {
    graphql.on(/workItem\(id:/, { workItem: { namespace: { fullPath } } });
    const { text } = await confined.call('issue.work_item_update', { ...item, parent_id: 555 });
    expect([graphql.inputs().length > 0, text.includes('--allowed-projects')]).toEqual([isSent, !isSent]);
  });

  test('an id that GitLab cannot place is sent only once it was read from inside', async () => {
    const remove = (more = {}) =>
      confined.call('issue.work_item_saved_view_delete', { saved_view_id: 5, ...more }, { confirm: true });
    graphql.on(/mutation/, { workItemSavedViewDelete: { errors: [] } });
    graphql.on(/savedViews/, { namespace: { savedViews: { nodes: [] } } });
    expect((await remove()).text).toContain('not known to be inside');
    expect((await remove({ namespace_path: 'demo/app' })).text).toContain('found no saved views 5');
    expect(graphql.inputs()).toEqual([]);
    graphql.on(/savedViews/, {
      namespace: { savedViews: { nodes: [{ id: gid('WorkItems::SavedViews::SavedView', 5) }] } },
    });
    expect((await remove({ namespace_path: 'demo/app' })).isError).toBe(false);
  });

  test('rows and parents from outside are left out, and not counted', async () => {
    const parent = { reference: 'demo&9', title: 'classified' };
    graphql.on(
      /workItems/,
      page([row(1, 'demo/app', { widgets: [{ parent }] }), row(2, 'demo', { title: 'classified' })]),
    );
    const { text, data } = await confined.call('issue.work_item_list', { full_path: 'demo/app', fields: ['*'] });
    expect(data).toMatchObject({ work_items: [{ iid: 1 }], pagination: { total_items: null } });
    expect([text.includes('left out'), text.includes('classified')]).toEqual([true, false]);
  });
});
