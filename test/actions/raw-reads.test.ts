// api.get and api.query reach what no action does, and are no way round a guard.
import { actions } from '../support/actions.js';
import { useEmbedded } from '../support/embedded.js';
import { useGitLab } from '../support/server.js';

const gitlab = useGitLab();
const sent = () => gitlab.requests.filter(({ path }) => !['/personal_access_tokens/self', '/version'].includes(path));
const refusal = (text) => ({ isError: true, text: expect.stringMatching(text) });

describe('api.get', () => {
  const server = useEmbedded(gitlab, { readOnly: true });
  const get = (path, more = {}) => server.call('api.get', { path, ...more });

  test.each([
    ['/projects/demo%2Fapp/things?state=open&ids[]=1&ids[]=2', {}],
    ['projects/demo%2Fapp/things/', { query: { state: 'open', ids: [1, 2] } }],
    ['GET /api/v4/projects/demo%2fapp/things?state=closed', { query: { state: 'open', 'ids[]': [1, 2] } }],
    ['<url>/api/v4/projects/demo%2Fapp//things?state=open&ids[]=1&ids[]=2#top', {}],
  ])('reads %s', async (path, more) => {
    gitlab.on('GET', '/projects/demo%2Fapp/things', { json: [{ id: 1 }] });
    expect((await get(path.replace('<url>', gitlab.url), more)).data).toEqual({ items: [{ id: 1 }] });
    expect(sent()).toMatchObject([{ method: 'GET', query: { state: 'open', 'ids[]': ['1', '2'] } }]);
  });

  test('pages, counts and picks fields as any list does', async () => {
    const path = '/projects/1/repository/branches';
    const first = await get(`${path}?per_page=2`, { fields: ['name'] });
    expect(first.data).toMatchObject({ items: [{}, {}], next_steps: [expect.stringContaining('page: 2')] });
    expect(Object.keys(first.data.items[0])).toEqual(['name']);
    expect((await get(path, { count_by: 'protected', per_page: 10 })).data.counted).toBe(45);
  });

  test('is cut at the size limit', async () => {
    gitlab.on('GET', '/things', { json: { text: 'word '.repeat(20_000) } });
    expect((await get('/things')).data.warnings).toEqual([expect.stringContaining('continue_at')]);
  });

  test('removes secrets by name and by form, also from counts', async () => {
    const secret = 'hunter2hunter2';
    const properties = { api_key: secret, webhook: secret, use_token: true, url: `https://me:${secret}@example.com` };
    gitlab.on('GET', '/things', { json: [{ key: 'A', value: secret, properties, log: `DB_PASSWORD=${secret}` }] });
    const { text, data } = await get('/things');
    expect(data.warnings[0]).toContain('api_key, webhook');
    const counts = await Promise.all(
      ['value', 'api_key', 'url', 'log'].map((count_by) => get('/things', { count_by })),
    );
    expect([text, ...counts.map((each) => each.text)].join()).not.toContain(secret);
  });

  test('removes what the action of the same route declares secret', async () => {
    const reads = actions.filter(({ rest, secrets }) => secrets && rest?.route.startsWith('GET '));
    expect(reads).not.toEqual([]);
    for (const { rest, secrets } of reads) {
      gitlab.on('GET', '/*', { json: Object.fromEntries([['id', 1], ...secrets.map((name) => [name, 'hunter2'])]) });
      const { text } = await get(rest.route.slice(4).replace(/[:*]\w+/g, '1'));
      expect([rest.route, text]).toEqual([rest.route, expect.not.stringContaining('hunter2')]);
    }
  });

  test.each([
    ['https://gitlab.example.com/api/v4/user', /must be below/],
    ['//example.com/user', /must be below/],
    ['/projects/../../oauth/token/info', /not a usable name/],
    ['/projects/%2e%2e/%2e%2e/graphql', /not a usable name/],
    ['/projects/:id/events', /in place of ":id"/],
    ['/user?sudo=root', /may not hold sudo/],
    ['/user?[sudo]=root', /no name of a parameter/],
    ['/user?private_token=other', /may not hold private_token/],
    ['/projects/1/terraform/state/production', /gives secrets/],
    ['/projects/1/hooks.json', /its own action/],
    ['/application/settings', /its own action/],
    ['/groups/1/audit_events/5', /its own action/],
    ['/projects/1/vulnerability_findings', /its own action/],
    ['/vulnerabilities/5', /its own action/],
    ['/projects/1/secure_files/1/download', /gives secrets/],
  ])('refuses %s', async (path, message) => {
    expect([await get(path), sent()]).toMatchObject([refusal(message), []]);
  });
});

describe('api.query', () => {
  const server = useEmbedded(gitlab, { readOnly: true });
  const answer = (json) => gitlab.on('POST', '*/graphql', { json });
  const query = (query, variables?) => server.call('api.query', { query, variables });

  test('sends the query with its variables, and passes on what GitLab left out', async () => {
    answer({
      data: { project: { name: 'app', repository: null } },
      errors: [{ message: 'Timeout on Project.repository' }],
    });
    const { data } = await query('query($p: ID!) { project(fullPath: $p) { name repository { empty } } }', {
      p: 'demo/app',
    });
    expect(data).toMatchObject({ data: { project: { name: 'app' } }, warnings: [expect.stringContaining('Timeout')] });
    expect(sent()).toMatchObject([
      { body: { query: expect.stringContaining('fullPath: $p'), variables: { p: 'demo/app' } } },
    ]);
  });

  test('removes a secret under any alias, and in a fragment', async () => {
    answer({ data: { project: { a: 'hunter2', list: { nodes: [{ k: 'A', b: 'hunter2' }] } } } });
    const { data } = await query(`
      { project(fullPath: "demo/app") { a: runnersToken list: ciVariables { nodes { k: key ...more } } } }
      fragment more on CiProjectVariable { b: value }`);
    expect(data.data).toEqual({ project: { list: { nodes: [{ k: 'A' }] } } });
  });

  test('removes what a scanner matched, and an address that holds a token', async () => {
    const vulnerability = { title: 'Key', description: 'hunter2', evidence: { summary: 'hunter2' } };
    answer({
      data: { vulnerability, namespace: { linkPaths: { newWorkItemEmailAddress: 'in+hunter2@example.com' } } },
    });
    const { data } = await query(`{
      vulnerability(id: "1") { title description evidence { summary } }
      namespace(fullPath: "demo") { linkPaths { newWorkItemEmailAddress } }
    }`);
    expect(data.data).toEqual({ vulnerability: { title: 'Key' }, namespace: { linkPaths: {} } });
  });

  test('keeps the cursor of the next page, which starts like a JWT', async () => {
    const projects = { pageInfo: { endCursor: btoa('{"created_at":"2026-03-02","id":"17"}') } };
    answer({ data: { projects } });
    expect((await query('{ projects { pageInfo { endCursor } } }')).data.data).toEqual({ projects });
  });

  test("removes a webhook's address", async () => {
    answer({ data: { project: { webhook: { name: 'Chat', url: 'https://chat.example.com/hunter2' } } } });
    const { data } = await query('{ project(fullPath: "demo/app") { webhook(id: "1") { name url } } }');
    expect(JSON.stringify(data)).not.toContain('hunter2');
  });

  test.each([
    ['mutation { todosMarkAllDone(input: {}) { errors } }', /only reads/],
    ['query a { echo(text: "") } # a\rmutation b { x }', /only reads/],
    ['subscription { x }', /only reads/],
    ['query a { x } query b { y }', /exactly one/],
    ['{ project(', /Syntax Error.*line 1/],
    ['{ a '.repeat(5000), /2000 tokens/],
  ])('refuses what is not one query (%#)', async (document, message) => {
    expect([await query(document), sent()]).toMatchObject([refusal(message), []]);
  });

  test("gives GitLab's refusal as an error", async () => {
    answer({ errors: [{ message: "Field 'x' doesn't exist on type 'Query'" }] });
    expect(await query('{ x }')).toMatchObject(refusal(/Field 'x' doesn't exist/));
  });
});

describe('with a read excluded', () => {
  const server = useEmbedded(gitlab, { excludeTools: ['ci_variable'] });

  test.each([
    '/projects/1/variables',
    '/projects/1/variables.json',
    '/projects/1/%76ariables/A',
    '/projects/1/unheard_of',
  ])('api.get refuses %s', async (path) => {
    expect([await server.call('api.get', { path }), sent()]).toMatchObject([refusal(/is excluded/), []]);
  });

  test('api.query is refused', async () => {
    expect([await server.call('api.query', { query: '{ x }' }), sent()]).toMatchObject([refusal(/is excluded/), []]);
  });

  test('api.get reads the route of an action that is on', async () => {
    expect((await server.call('api.get', { path: '/projects/1/repository/branches' })).data.items).toHaveLength(20);
  });
});

describe('with --allowed-projects', () => {
  const server = useEmbedded(gitlab, { allowedProjects: ['demo/app'] });

  test('api.query is refused', async () => {
    expect([await server.call('api.query', { query: '{ x }' }), sent()]).toMatchObject([
      refusal(/allowed-projects/),
      [],
    ]);
  });

  test('api.get reads inside', async () => {
    gitlab.on('GET', '/projects/demo%2Fapp/things', { json: { id: 1 } });
    expect((await server.call('api.get', { path: '/projects/demo%2Fapp/things' })).data).toEqual({ id: 1 });
  });

  test.each([
    '/projects/other%2Fapp/things',
    '/projects/demo%2Fapp/things?from_project_id=other/app',
    '/things',
    '/runners/all',
  ])('api.get refuses %s', async (path) => {
    expect(await server.call('api.get', { path })).toMatchObject(refusal(/allowed-projects/));
    expect(sent().filter((request) => /things|runners/.test(request.path))).toEqual([]);
  });
});
