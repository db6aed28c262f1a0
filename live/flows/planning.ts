import assert from 'node:assert/strict';
import type { Flow } from '../flow.js';

type IssueRead = { iid: number; milestone?: { title: string }; assignees?: { username: string }[]; labels: string[] };
type BatchResult = { succeeded: number; results: { iid: number }[] };

// A name that a group above the project is unlikely to have taken.
const milestone = 'Live test milestone';
const label = 'live-test';

const issue: Flow = {
  name: 'issue with names',
  async run({ inProject, username }) {
    await inProject('project.milestone_create', { title: milestone });
    const { iid } = await inProject('issue.create', { title: 'First', assignees: ['me'], milestone, labels: label });
    const read = await inProject<IssueRead>('issue.get', { issue_iid: iid });
    assert.deepEqual(
      [read.assignees?.[0]?.username, read.milestone?.title, read.labels],
      [username, milestone, [label]],
    );
  },
};

const batch: Flow = {
  name: 'batch',
  after: issue,
  async run({ call, project }) {
    const run = (action: string, params: object, each: object[]): Promise<BatchResult> =>
      call<BatchResult>('batch.run', { action, params: { project_id: project.id, ...params }, each });
    const created = await run('issue.create', { milestone }, [{ title: 'Second' }, { title: 'Third' }]);
    assert.equal(created.succeeded, 2, JSON.stringify(created));
    const each = created.results.map(({ iid }) => ({ issue_iid: iid }));
    const closed = await run('issue.update', { state_event: 'close' }, each);
    assert.equal(closed.succeeded, 2, JSON.stringify(closed));
  },
};

const counting: Flow = {
  name: 'counts',
  after: batch,
  async run({ inProject }) {
    const { counts } = await inProject('issue.list', { state: 'all', count_by: ['state', 'milestone'] });
    const state = [
      { value: 'closed', count: 2 },
      { value: 'opened', count: 1 },
    ];
    assert.deepEqual(counts, { state, milestone: [{ value: milestone, count: 3 }] });
  },
};

const workItem: Flow = {
  name: 'work item',
  since: '17.2',
  after: issue,
  async run({ call, project, username }) {
    const full_path = project.path_with_namespace;
    const task = { type: 'Task', title: 'A task', assignees: ['me'], labels: [label] };
    const { iid } = await call('issue.work_item_create', { full_path, ...task });
    const item = { full_path, work_item_iid: iid };
    await call('issue.work_item_update', { ...item, description: 'Its text', state_event: 'CLOSE' });
    const read = await call<IssueRead & Record<string, unknown>>('issue.work_item_get', item);
    assert.deepEqual(
      [read.type, read.state, read.description, read.labels, read.assignees?.[0]?.username],
      ['Task', 'closed', 'Its text', [label], username],
    );

    const { id } = await call('issue.work_item_note_create', { ...item, body: 'A comment' });
    assert.equal((await call('issue.work_item_note_get', { ...item, note_id: id })).body, 'A comment');
  },
};

const workItemList: Flow = {
  name: 'work item list',
  since: '18.1',
  after: workItem,
  async run({ call, project }) {
    const filters = { full_path: project.path_with_namespace, types: ['TASK'] };
    const { work_items } = await call<{ work_items: { title: string }[] }>('issue.work_item_list', filters);
    assert.deepEqual(
      work_items.map(({ title }) => title),
      ['A task'],
    );
  },
};

const rawReads: Flow = {
  name: 'api.get and api.query',
  async run({ call, project: { id, path_with_namespace: path } }) {
    const read = await call('api.get', { path: `/projects/${id}` });
    assert.deepEqual([read.path_with_namespace, read.runners_token], [path, undefined]);
    const query = 'query($path: ID!) { project(fullPath: $path) { id } }';
    const { data } = await call('api.query', { query, variables: { path } });
    assert.deepEqual(data, { project: { id: `gid://gitlab/Project/${id}` } });
  },
};

export const planningFlows = [issue, batch, counting, workItem, workItemList, rawReads];
