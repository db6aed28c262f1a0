import { ActionIndex } from '../../src/search/action-index.js';
import { choose } from '../../src/search/choice.js';
import { indexData } from '../../src/search/index-data.js';
import { actions } from '../support/actions.js';
import { useGitLab, useServer } from '../support/server.js';
import { tokens } from '../support/tokens.js';

const gitlab = useGitLab();
const server = useServer(gitlab);
const readOnly = useServer(gitlab, { args: ['--read-only'] });
const narrowed = useServer(gitlab, { args: ['--tier=free', '--exclude-tools=api,branch'] });
const find = (query: string, more = {}, on = server) => on.callTool('gitlab_find_action', { query, ...more });

test('the first result is enough to act on', async () => {
  const { data, text } = await find('what branches are there?');
  const [best] = data.results;
  expect(best).toMatchObject({ id: 'branch.list', domain: 'branch', action: 'list', destructive: false });
  expect(best.required_params).toEqual(['project_id']);
  for (const name of Object.keys(best.input_schema.properties)) expect(text).toContain(name);

  const call = JSON.parse(JSON.stringify(best.example.arguments).replace('<project_id>', 'demo/app'));
  expect((await server.callTool(best.example.tool, call)).data.branches).toHaveLength(20);
});

test('a destructive action is marked, and its example does not confirm it', async () => {
  const { data, text } = await find('delete a branch');
  expect(data.results[0]).toMatchObject({ id: 'branch.delete', destructive: true });
  expect(text).toMatch(/branch\.delete \(.*destructive/);
  expect(JSON.stringify(data.results[0].example)).not.toContain('confirm');
});

test.each(['list open merge requests', 'create a project', 'comment on an issue', 'why did the pipeline fail'])(
  'the answer to "%s" is small',
  async (query) => {
    const { data, text } = await find(query);
    expect(tokens(text)).toBeLessThan(1000);
    expect(tokens(JSON.stringify(data))).toBeLessThan(1600);
  },
);

test('a partial result names every parameter, and is whole when its id is searched for', async () => {
  const { data, text } = await find('merge requests');
  const partial = data.results.find((result) => result.partial);
  const [whole] = (await find(partial.id)).data.results;
  expect(whole.partial).toBeUndefined();
  expect([...Object.keys(partial.input_schema.properties), ...partial.other_params].sort()).toEqual(
    Object.keys(whole.input_schema.properties).sort(),
  );
  expect(text).toContain(`also: ${partial.other_params.join(', ')}`);
});

test('50 results are not cut', async () => {
  const { data } = await find('create a project merge request', { limit: 50, explain: true });
  expect([data.count, data.results.length, data.warnings]).toEqual([50, 50, undefined]);
  expect(data.results[0].explanation).toContain('asked for: create');
});

test('a query that fits nothing says so', async () => {
  expect((await find('zzzz qqqq')).text).toMatch(/No action matches[^]*search again/);
  const { data, text } = await find('list the on-call schedules');
  expect(data.results[0].low_confidence).toBe(true);
  expect(text).toMatch(/No action seems to fit[^]*run api\.get/);
  expect((await find('list the pipeline schedules')).text).not.toMatch(/seems to fit|api\.get/);
});

test('api.get is not pointed to where it is off', async () => {
  const { text } = await find('list the on-call schedules', {}, narrowed);
  expect(text).toContain('No action seems to fit');
  expect(text).not.toContain('api.get');
});

test('what --tier and exclusions turn off is not returned', async () => {
  const { data, text } = await find('list epics', { limit: 50 }, narrowed);
  expect(data.results.filter(({ id }) => /^(group\.epic|branch\.)/.test(id))).toEqual([]);
  expect(text).toContain('group.epic_list needs GitLab Premium');
});

test('the index that was built in ranks as the declarations do', async () => {
  const index = new ActionIndex(indexData(actions));
  for (const query of ['lsit the deploy keys of acme/shop', 'who can approve', 'pause runner 4']) {
    const expected = await choose(index.search(query), 20, ({ id, score }) => [id, Math.round(score * 10) / 10 || 0]);
    expect((await find(query, { limit: 20 })).data.results.map(({ id, score }) => [id, score])).toEqual(expected);
  }
});

test('the parameters that all lists have are spelled out once', async () => {
  const { data, text } = await find('list badges');
  expect(text.match(/max_rows: /g)).toHaveLength(1);
  expect(data.results[1].other_params).toContain('max_rows');
});

test('a huge query is cut, and not repeated', async () => {
  const { data } = await find(`list branches ${'a/.'.repeat(500_000)}`);
  expect(data.results[0].id).toBe('branch.list');
  expect(data.query.length).toBeLessThan(300);
});

test('an action that is off is not returned, and the answer says why', async () => {
  const { data, text } = await find('delete a branch', { limit: 50 }, readOnly);
  expect(data.results.filter(({ destructive }) => destructive)).toEqual([]);
  expect(text).toContain('branch.delete changes data, and this server is in read-only mode');
});

test.each([
  ['project.member_add', { access_level: 30 }],
  ['repository.edit', { edits: [{ old_text: '<old_text>', new_text: '<new_text>' }] }],
  ['batch.run', { each: [{ action: '<id>' }] }],
])('the example for %s shows a value that makes sense', async (query, params) => {
  expect((await find(query)).data.results[0].example.arguments.params).toMatchObject(params);
});
