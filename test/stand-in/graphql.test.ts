// Work items in the stand-in, which are its issues.
import { useEmbedded } from '../support/embedded.js';
import { useGitLab } from '../support/server.js';

const gitlab = useGitLab({ demo: true });
const server = useEmbedded(gitlab);

async function call(action: string, params: object) {
  const { isError, text, data } = await server.call(`issue.${action}`, params, { confirm: true });
  if (isError) throw new Error(`${action}: ${text}`);
  return data;
}

const [shop, project_id] = [{ full_path: 'platform/shop' }, 'platform/shop'];
const first = { ...shop, work_item_iid: 1 };

async function post(query: string, token = gitlab.token) {
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  const reply = await fetch(`${gitlab.url}/api/graphql`, { method: 'POST', headers, body: JSON.stringify({ query }) });
  return (await reply.json()) as any;
}

test('a work item is the issue of its number', async () => {
  const [item, issue] = [await call('work_item_get', first), await call('get', { project_id, issue_iid: 1 })];
  const { title, description, state, labels, weight, milestone } = issue;
  expect(item).toMatchObject({ title, description, state, labels, weight, milestone: { title: milestone.title } });
  await expect(call('work_item_get', { ...shop, work_item_iid: 999 })).rejects.toThrow('found no work item');
});

test.each([
  [{ state: 'closed' }, { state: 'closed' }],
  [
    { label_name: ['idea'], sort: 'TITLE_ASC' },
    { labels: 'idea', order_by: 'title', sort: 'asc' },
  ],
  [
    { assignee_usernames: ['me'], state: 'opened' },
    { assignee_username: 'me', state: 'opened' },
  ],
])('the list with %j has the issues with %j, over all its pages', async (filters, asRest) => {
  const { work_items } = await call('work_item_list', { ...shop, ...filters, max_rows: 500, fields: ['iid'] });
  const { issues } = await call('list', { project_id, state: 'all', ...asRest, max_rows: 500 });
  expect(issues).not.toEqual([]);
  expect(work_items.map(({ iid }) => iid)).toEqual(issues.map(({ iid }) => iid));
});

test('a cursor leads to the next page', async () => {
  const page = (args: string) =>
    post(
      `{ namespace(fullPath: "platform") { workItems(includeDescendants: true, ${args}) { nodes { id } pageInfo { endCursor } } } }`,
    ).then(({ data }) => data.namespace.workItems);
  const [both, one] = [await page('first: 2'), await page('first: 1')];
  expect((await page(`first: 1, after: "${one.pageInfo.endCursor}"`)).nodes).toEqual([both.nodes[1]]);
});

test('writes show in the issue', async () => {
  const names = { labels: ['idea'], milestone: 'Shop 3.0', assignees: ['tester'] };
  const { iid, warnings } = await call('work_item_create', { ...shop, type: 'Task', title: 'Zebra', ...names });
  const [item, issue] = [
    { ...shop, work_item_iid: iid },
    { project_id, issue_iid: iid },
  ];
  expect(warnings).toBeUndefined();
  await call('work_item_update', { ...item, state_event: 'CLOSE', remove_labels: ['idea'], due_date: '2030-01-02' });
  expect(await call('get', { ...issue, fields: ['*'] })).toMatchObject({
    ...{ title: 'Zebra', issue_type: 'task', state: 'closed', labels: [], due_date: '2030-01-02' },
    ...{ milestone: { title: 'Shop 3.0' }, assignees: [{ username: 'tester' }] },
  });

  const { id, discussion_id } = await call('work_item_note_create', { ...item, body: 'One' });
  const reply = await call('work_item_discussion_add_note', { ...item, discussion_id, body: 'Two' });
  await call('work_item_note_update', { ...item, note_id: reply.id, body: 'Two!' });
  expect((await call('work_item_note_list', item)).notes.map(({ body }) => body)).toEqual(['One', 'Two!']);
  await call('work_item_note_delete', { ...item, note_id: id });
  expect((await call('note_list', issue)).notes.map(({ body }) => body)).toEqual(['Two!']);
});

test('a token that only reads may query, but not change', async () => {
  const { readOnly } = gitlab.tokens;
  const { data } = await post('{ namespace(fullPath: "platform/shop") { workItem(iid: "1") { id } } }', readOnly);
  const change = `mutation { workItemUpdate(input: { id: "${data.namespace.workItem.id}", title: "New" }) { errors } }`;
  expect((await post(change, readOnly)).errors[0].message).toMatch(/don't have permission/);
  expect(await post(change)).toEqual({ data: { workItemUpdate: { errors: [] } } });
  expect(await post(change, 'unknown')).toEqual({ message: '401 Unauthorized' });
});
