// Replies are as GitLab's resolvers give them, under the aliases that the documents ask for.
import { useEmbedded } from '../support/embedded.js';
import { connection, useGraphql } from '../support/graphql.js';
import { useGitLab } from '../support/server.js';
import { unconfirmed } from '../support/unconfirmed.js';

const gitlab = useGitLab();
const server = useEmbedded(gitlab);
const graphql = useGraphql(gitlab);

const gid = (type: string, id: number | string) => `gid://gitlab/${type}/${id}`;
const IN_PROGRESS = gid('WorkItems::Statuses::SystemDefined::Status', 2);
const THREAD = 'ab12'.repeat(10);

function workItem(reference: string, type: string, widgets: object[] = [], more = {}) {
  const iid = reference.split(/[#&]/)[1];
  const id = gid('WorkItem', 100 + Number(iid));
  return {
    id,
    gid: id,
    iid,
    reference,
    title: 'Title',
    state: 'OPEN',
    work_item_type: { name: type },
    widgets,
    ...more,
  };
}

const typeOf = (id: number, name: string, widgets: string[], statuses?: object[]) => ({
  id: gid('WorkItems::Type', id),
  name,
  widget_definitions: widgets.map((type) => ({ type, ...(type === 'STATUS' && { allowed_statuses: statuses }) })),
});
const TYPES = connection([
  typeOf(1, 'Issue', ['WEIGHT', 'MILESTONE', 'STATUS'], [{ gid: IN_PROGRESS, name: 'In progress' }]),
  typeOf(7, 'Key Result', ['MILESTONE']),
  typeOf(8, 'Epic', []),
]);

const item = { full_path: 'demo/app', work_item_iid: 1 };
const epic = { full_path: 'platform', epic_iid: 5 };
const has = (found: object) => graphql.on(/namespace.*workItem\(iid: "1"/, { namespace: { workItem: found } });
const answers = (found: object) => graphql.on(/mutation/, { payload: { errors: [], workItem: found } });
const update = (params: object) => unconfirmed(server, 'issue.work_item_update', { ...item, ...params });

beforeEach(() => {
  has(workItem('demo/app#1', 'Issue'));
  answers(workItem('demo/app#1', 'Issue'));
  graphql.on(/group.*workItem\(iid: "5"/, { group: { workItem: workItem('platform&5', 'Epic') } });
  graphql.on(/workItemTypes/, { namespace: { workItemTypes: TYPES }, group: { workItemTypes: TYPES } });
  graphql.on(/\) \{ gid: id \} \}$/, { namespace: { gid: gid('Namespaces::ProjectNamespace', 3) } });
});

test('an item reads like an issue, with no widget and no global id', async () => {
  const widgets = [
    {},
    { labels: connection([{ title: 'bug' }]) },
    { status: { name: 'To do' } },
    { milestone: null },
    { parent: { id: gid('WorkItem', 105), reference: 'platform&5', title: 'Epic' } },
  ];
  has(workItem('demo/app#1', 'Task', widgets, { description: gid('User', 1) }));
  expect((await server.call('issue.work_item_get', item)).data).toEqual({
    id: 101,
    iid: 1,
    reference: 'demo/app#1',
    type: 'Task',
    title: 'Title',
    state: 'opened',
    status: 'To do',
    labels: ['bug'],
    parent: { id: 105, reference: 'platform&5', title: 'Epic' },
    description: gid('User', 1),
  });
});

test.each([
  ['issue.work_item_get', 'WEB/demo/app/-/work_items/1', 1],
  ['issue.work_item_get', 'WEB/demo/app/-/issues/1', 1],
  ['issue.work_item_get', 'demo/app#1', 1],
  ['group.epic_get', 'WEB/groups/platform/-/epics/5', 5],
  ['group.epic_get', 'WEB/groups/platform/-/work_items/5', 5],
  ['group.epic_get', 'platform&5', 5],
])('%s takes %s', async (id, link, iid) => {
  expect((await server.call(id, { full_path: link.replace('WEB', gitlab.url) })).data.iid).toBe(iid);
});

test("an epic's action cannot reach the issue of that number", async () => {
  graphql.on(/group\(fullPath: "demo\/app"/, { group: null });
  const { text } = await server.call('group.epic_delete', { full_path: 'demo/app', epic_iid: 1 }, { confirm: true });
  expect([text, graphql.inputs()]).toEqual([expect.stringContaining('found no group "demo/app"'), []]);
});

test('names become ids', async () => {
  const named = (type: string, ...names: string[]) =>
    connection(names.map((name, at) => ({ id: gid(type, 10 + at), name })));
  graphql.on(/project.*labels\(/, { project: { labels: named('GroupLabel', 'bugfix', 'Bug') } });
  graphql.on(/project.*milestones\(/, { project: { milestones: named('Milestone', 'v1') } });
  gitlab.on('GET', '/users', { json: [{ id: 9, username: 'ada' }] });
  const names = { labels: 'bug', milestone: 'v1', assignees: ['@ada'], parent: 'platform&5', status: 'IN_PROGRESS' };
  await server.call('issue.work_item_create', {
    full_path: 'demo/app',
    title: 'T',
    health_status: 'at_risk',
    ...names,
  });
  expect(graphql.inputs()).toEqual([
    {
      namespacePath: 'demo/app',
      title: 'T',
      workItemTypeId: gid('WorkItems::Type', 1),
      labelsWidget: { labelIds: [gid('Label', 11)] },
      milestoneWidget: { milestoneId: gid('Milestone', 10) },
      assigneesWidget: { assigneeIds: [gid('User', 9)] },
      hierarchyWidget: { parentId: gid('WorkItem', 105) },
      healthStatusWidget: { healthStatus: 'atRisk' },
      statusWidget: { status: IN_PROGRESS },
    },
  ]);
  expect((await update({ add_labels: ['bu'] })).text).toContain('no label "bu". Did you mean "bugfix", "Bug"?');
  expect((await update({ status: 'Shipped' })).text).toContain('It may be: In progress');
  expect((await update({ parent: '&5' })).text).toContain('Write it as group&5');
  expect(graphql.inputs()).toHaveLength(1);
});

describe('an update', () => {
  const description = Array.from(
    { length: 60 },
    (_line, at) => `Line ${at} of a long plan that took work to write.`,
  ).join('\n');

  test('asks before it loses a description or shows a confidential item', async () => {
    has(workItem('demo/app#1', 'Issue', [], { description, confidential: true }));
    expect((await update({ description: 'Short' })).asked).toContain('the description');
    expect((await update({ confidential: false })).asked).toContain('show the confidential demo/app#1');
    expect(graphql.inputs()).toEqual([]);
  });

  test('takes edits, and keeps a quick action as text', async () => {
    has(workItem('demo/app#1', 'Issue', [], { description: 'one\n\ntwo' }));
    await update({ edits: [{ old_text: 'two', new_text: '/close' }] });
    await update({ description: 'one\n\n/close' });
    const texts = graphql.inputs().map(({ descriptionWidget }) => descriptionWidget.description);
    expect(texts).toEqual([1, 2].map(() => expect.stringMatching(/^one\n\n.+\/close/)));
  });

  test('of one date keeps the other, and clears only what the item has', async () => {
    has(workItem('demo/app#1', 'Issue', [{ start_date: '2026-01-05', due_date: null }, { weight: 3 }]));
    await update({ due_date: '2026-02-01', clear: ['weight', 'iteration'] });
    expect(graphql.inputs()).toEqual([
      {
        id: gid('WorkItem', 101),
        startAndDueDateWidget: { startDate: '2026-01-05', dueDate: '2026-02-01' },
        weightWidget: { weight: null },
      },
    ]);
  });

  test('says what GitLab dropped, and nothing when all took', async () => {
    const changes = { weight: 3, assignee_ids: [9], add_label_ids: [4], status: 'in progress', state_event: 'close' };
    answers(
      workItem('demo/app#1', 'Issue', [{ weight: null }, { assignees: connection([]) }, { labels: connection([]) }]),
    );
    const { text } = await update(changes);
    for (const name of ['weight', 'assignee_ids', 'ids 4 were not added', 'status is not set', 'state_event'])
      expect(text).toContain(name);

    const labels = connection([{ id: gid('ProjectLabel', 4), title: 'bug' }]);
    const assignees = connection([{ id: gid('User', 9), username: 'ada' }]);
    const widgets = [{ weight: 3 }, { assignees }, { labels }, { status: { name: 'In progress' } }];
    answers(workItem('demo/app#1', 'Issue', widgets, { state: 'CLOSED' }));
    expect((await update(changes)).text).not.toContain('did not apply');
  });
});

test('an issue is taken out only of the epic that it is in', async () => {
  const remove = () =>
    server.call(
      'group.epic_issue_remove',
      { ...epic, child_project_path: 'demo/app', child_iid: 1 },
      { confirm: true },
    );
  has(workItem('demo/app#1', 'Issue', [{ parent: { id: gid('WorkItem', 106), reference: 'platform&6' } }]));
  expect((await remove()).text).toContain('not a child of platform&5. Its parent is platform&6');
  has(workItem('demo/app#1', 'Issue', [{ parent: { id: gid('WorkItem', 105) } }]));
  await remove();
  expect(graphql.inputs()).toEqual([{ id: gid('WorkItem', 101), hierarchyWidget: { parentId: null } }]);
});

describe('comments', () => {
  const note = (id: number) => ({ id: gid('DiscussionNote', id), gid: gid('DiscussionNote', id), body: `Note ${id}` });
  const threads = (ids: number[], next?: string) => {
    const discussions = connection([{ id: gid('Discussion', THREAD), notes: connection(ids.map(note)) }], next);
    return { group: { workItem: { widgets: [{}, { discussions }] } } };
  };
  beforeEach(() => {
    graphql.on(/discussions/, threads([1, 2], 'next'));
    graphql.on(/after: "next"/, threads([3]));
    graphql.on(/mutation/, {
      payload: { errors: [], note: { ...note(4), discussion: { id: gid('Discussion', THREAD) } } },
    });
  });

  test('are listed with the thread that a reply takes', async () => {
    const { notes } = (await server.call('group.epic_note_list', epic)).data;
    expect(notes).toEqual([1, 2].map((id) => ({ id, body: `Note ${id}`, discussion_id: THREAD })));
    await server.call('group.epic_discussion_add_note', { ...epic, discussion_id: THREAD, body: 'Yes' });
    expect(graphql.inputs()).toEqual([
      { noteableId: gid('WorkItem', 105), discussionId: gid('Discussion', THREAD), body: 'Yes' },
    ]);
  });

  test('are changed only on the item that was named', async () => {
    const remove = (note_id: number) => server.call('group.epic_note_delete', { ...epic, note_id }, { confirm: true });
    expect((await remove(99)).text).toContain('found no comment 99');
    await remove(3);
    expect(graphql.inputs()).toEqual([{ id: gid('DiscussionNote', 3) }]);
  });
});

test('a conversion asks before it erases a value', async () => {
  const convert = () => unconfirmed(server, 'issue.work_item_convert', { ...item, type: 'key_result' });
  has(workItem('demo/app#1', 'Issue', [{ weight: 0 }, { milestone: { id: gid('Milestone', 1) } }]));
  expect((await convert()).asked).toContain('erase its weight, which the type Key Result');
  has(workItem('demo/app#1', 'Issue', [{ weight: null }]));
  await convert();
  expect(graphql.inputs()).toEqual([{ id: gid('WorkItem', 101), workItemTypeId: gid('WorkItems::Type', 7) }]);
});

test('a move asks before it reaches more people, and fails where GitLab skipped it', async () => {
  const move = () => unconfirmed(server, 'issue.work_item_move', { ...item, to_full_path: 'demo/site' });
  gitlab.on('GET', '/projects/demo%2Fapp', { json: { id: 1, visibility: 'private' } });
  gitlab.on('GET', '/projects/demo%2Fsite', { json: { id: 2, visibility: 'public' } });
  expect((await move()).asked).toContain('to the public project');
  gitlab.on('GET', '/projects/demo%2Fsite', { json: { id: 2, visibility: 'private' } });
  graphql.on(/mutation/, { workItemBulkMove: { errors: [], moved_work_item_count: 0 } });
  expect(await move()).toMatchObject({ isError: true, text: expect.stringContaining('did not move it') });
});

test('an iteration goes into the only manual cadence, or the call names the choice', async () => {
  const create = () =>
    server.call('issue.iteration_create', { group_id: 'platform', start_date: '2026-03-02', due_date: '2026-03-13' });
  const cadences = (...ids: number[]) => ({
    group: {
      iterationCadences: connection(ids.map((id) => ({ id: gid('Iterations::Cadence', id), title: `C${id}` }))),
    },
  });
  graphql.on(/iterationCadences/, cadences(1, 2));
  expect((await create()).text).toContain('one of: 1 (C1), 2 (C2)');
  graphql.on(/iterationCadences/, cadences(2));
  await create();
  expect(graphql.inputs()).toMatchObject([
    { groupPath: 'platform', iterationsCadenceId: gid('Iterations::Cadence', 2) },
  ]);
});

test("a saved view takes a list's filters", async () => {
  const filters = { label_name: ['bug'], not: { iteration_id: [4] }, weight: 3, state: 'opened' };
  await server.call('issue.work_item_saved_view_create', { namespace_path: 'demo/app', name: 'Bugs', filters });
  const sent = { labelName: ['bug'], not: { iterationId: [gid('Iteration', 4)] }, weight: '3', state: 'opened' };
  expect(graphql.inputs()).toEqual([
    { namespacePath: 'demo/app', name: 'Bugs', filters: sent, sort: 'CREATED_DESC', displaySettings: {} },
  ]);
});

describe('on an older GitLab', () => {
  // The schema is checked in test/catalogue/graphql.test.ts.
  const old = useEmbedded(gitlab);
  const legacy = {
    id: gid('Epic', 9),
    gid: gid('Epic', 9),
    iid: '5',
    reference: 'platform&5',
    title: 'Title',
    state: 'opened',
    confidential: true,
  };
  beforeEach(() => {
    gitlab.on('GET', '/version', { json: { version: '16.11.0-ee', enterprise: true } });
    graphql.on(/group.*epic\(iid: "5"/, { group: { epic: legacy } });
    graphql.on(/project.*workItems\(/, { project: { workItems: connection([workItem('demo/app#1', 'Task')]) } });
    graphql.on(/mutation/, {
      payload: { errors: [], epic: { ...legacy, labels: connection([{ id: gid('GroupLabel', 3), title: 'bug' }]) } },
    });
  });

  test('a work item is read from its project, and a newer filter is refused', async () => {
    expect((await old.call('issue.work_item_get', item)).data).toMatchObject({ iid: 1, type: 'Task', state: 'opened' });
    expect((await old.call('issue.work_item_list', { full_path: 'demo/app' })).data.work_items).toHaveLength(1);
    const filtered = await old.call('issue.work_item_list', { full_path: 'demo/app', label_name: ['bug'] });
    expect(filtered.text).toContain('label_name needs GitLab 18.1');
  });

  test('epics are listed without those of subgroups, as on a newer one', async () => {
    graphql.on(/epics\(/, { group: { epics: connection([legacy]) } });
    const { data } = await old.call('group.epic_list', { full_path: 'platform', sort: 'CREATED_ASC' });
    expect(data.epics).toMatchObject([{ iid: 5, type: 'Epic', state: 'opened' }]);
    expect(graphql.queries().at(-1)).toMatch(/sort: CREATED_AT_ASC.*includeDescendantGroups: false/);
  });

  test("an epic's update fixes a date, and asks before it shows a confidential one", async () => {
    expect((await unconfirmed(old, 'group.epic_update', { ...epic, confidential: false })).asked).toContain(
      'show the confidential',
    );
    const { data } = await old.call('group.epic_update', { ...epic, due_date: '2026-05-01', add_label_ids: [3] });
    expect([data.labels, data.warnings]).toEqual([['bug'], undefined]);
    expect(graphql.inputs()).toEqual([
      { groupPath: 'platform', iid: 5, dueDateFixed: '2026-05-01', dueDateIsFixed: true, addLabelIds: ['3'] },
    ]);
  });

  test('an issue is taken out only of the epic that it is in', async () => {
    graphql.on(/project.*issue\(/, { project: { issue: { epic: { reference: 'platform&6' } } } });
    const params = { ...epic, child_project_path: 'demo/app', child_iid: 1 };
    const { text } = await old.call('group.epic_issue_remove', params, { confirm: true });
    expect([text, graphql.inputs()]).toEqual([expect.stringContaining('not a child of platform&5'), []]);
  });

  test("an epic's id is never taken for a work item's", async () => {
    const { text } = await old.call('issue.work_item_update', { ...item, parent: 'platform&5' });
    expect([text, graphql.inputs()]).toEqual([expect.stringContaining('is no work item'), []]);
  });
});
