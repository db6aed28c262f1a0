import { UriTemplate } from '@modelcontextprotocol/server';
import { Resources } from '../../src/adapters/mcp/features/resources/resources.js';
import { Catalog } from '../../src/core/action/catalog.js';
import { startInProcess } from '../support/in-process.js';
import { useGitLab } from '../support/server.js';
import { tokens } from '../support/tokens.js';

const gitlab = useGitLab({ demo: true });
const SHOP = 'gitlab://project/platform%2Fshop';

let server: Awaited<ReturnType<typeof startInProcess>>;
beforeAll(async () => void (server = await startInProcess(gitlab, { rateLimitRps: 0 }, { era: '2026' })));
afterAll(() => server.close());

const read = (uri: string, { client } = server): Promise<any> => client.readResource({ uri });
const json = async (uri: string, from = server) => JSON.parse((await read(uri, from)).contents[0].text);
const names = async ({ client }: typeof server) =>
  [...(await client.listResources()).resources, ...(await client.listResourceTemplates()).resourceTemplates].map(
    ({ name }) => name,
  );

async function withServer(options: object, use: (other: typeof server) => Promise<void>) {
  const other = await startInProcess(gitlab, options);
  await use(other).finally(() => other.close());
}

describe('resources', () => {
  it('lists them without asking GitLab, and marks those that can be watched', async () => {
    const listed = await server.client.listResources();
    const { resourceTemplates } = await server.client.listResourceTemplates();
    expect([listed.resources.length, resourceTemplates.length]).toEqual([8, 37]);
    expect(resourceTemplates.filter(({ _meta }) => _meta?.['io.github.jmrplens/subscribable'])).toHaveLength(26);
    expect(listed).toMatchObject({ ttlMs: 300_000, cacheScope: 'private' });
    expect(gitlab.requests).toEqual([]);
  });

  it('reads every one on the demo company', async () => {
    // The stand-in lacks these.
    for (const kind of ['boards', 'snippets', 'deploy_keys', 'feature_flags'])
      gitlab.on('GET', `*/${kind}/:id`, { json: { id: 1, name: 'one', title: 'One' } });
    const values = {
      ...{ project_id: 'platform/shop', group_id: 'platform', label_id: 'bug', milestone_iid: '2', issue_iid: '1' },
      ...{ merge_request_iid: '1', branch: 'main', ref: 'main', sha: 'main', path: 'CHANGELOG.md', slug: 'home' },
      ...{ tag_name: 'v2.3.0', job_id: '520132', environment_id: '3801', id: 'branch.list' },
      ...{ board_id: '1', snippet_id: '1', deploy_key_id: '1', name: 'one' },
      pipeline_id: String((await json(`${SHOP}/pipelines/latest`)).id),
      deployment_id: String(
        (await server.call('environment.deployment_list', { project_id: 30 })).data.deployments[0].id,
      ),
    };
    gitlab.on('GET', '/groups/:id/milestones', { json: [{ id: 7, iid: 2, title: 'Q1' }] });
    gitlab.on('GET', '/groups/:id/milestones/7', { json: { id: 7, iid: 2, title: 'Q1' } });
    const { resources } = await server.client.listResources();
    const { resourceTemplates } = await server.client.listResourceTemplates();
    const uris = resourceTemplates.map(({ uriTemplate }) => new UriTemplate(uriTemplate).expand(values));
    for (const uri of [...resources.map((each) => each.uri), ...uris]) {
      const { contents } = await read(uri).catch((error) => Promise.reject(new Error(`${uri}: ${error.message}`)));
      expect(contents[0]).toMatchObject({ uri, text: expect.stringMatching(/^[[{#]/) });
      expect(tokens(contents[0].text)).toBeLessThan(12_000);
    }
    expect(gitlab.requests.filter(({ method }) => method !== 'GET')).toEqual([]);
  });

  it('decodes each variable once, and lets only a path keep its slashes', async () => {
    expect(await json('gitlab://project/demo%2Fapp/branch/feature%2Flogin')).toMatchObject({ name: 'feature/login' });
    gitlab.on('GET', '/projects/1/repository/files/a%20b%2F100%2525.txt/raw', { text: 'hello' });
    expect(await json('gitlab://project/1/file/main/a%20b/100%2525.txt')).toMatchObject({ content: 'hello' });
    await expect(read('gitlab://project/demo/app/branches')).rejects.toMatchObject({
      code: -32602,
      message: expect.stringContaining('%2F'),
    });
  });

  it('gives a list as an array, and says when that is not all', async () => {
    const whole = await read(`${SHOP}/tags`);
    expect(whole).toMatchObject({ ttlMs: 0, cacheScope: 'private', contents: [{ mimeType: 'application/json' }] });
    expect(whole._meta['io.github.jmrplens/pageInfo']).toEqual({ returned: 2, complete: true, total: 2 });

    const rows = Array.from({ length: 100 }, (_, iid) => ({ iid, title: 'word '.repeat(100) }));
    gitlab.on('GET', '/projects/:id/issues', { json: rows });
    const { contents, _meta } = await read(`${SHOP}/issues`);
    const { length } = JSON.parse(contents[0].text);
    expect(length).toBeLessThan(100);
    expect(_meta['io.github.jmrplens/pageInfo']).toMatchObject({ returned: length, complete: false });
    expect(contents[1].text).toMatch(/issue\.list with .*"state":"opened"[^]*continue_at/);
  });

  it("tells a missing object from a bad URI, a refusal and GitLab's failure", async () => {
    const uri = `${SHOP}/issue/9999`;
    await expect(read(uri)).rejects.toMatchObject({ code: -32602, data: { uri } });
    await expect(read(`${SHOP}/issue/first`)).rejects.toMatchObject({ code: -32602, message: /issue_iid/ });
    gitlab.on('GET', '/projects/:id/issues/1', { status: 403, json: { message: '403 Forbidden' } });
    await expect(read(`${SHOP}/issue/1`)).rejects.toMatchObject({ code: -40300 });
    gitlab.on('GET', '/projects/:id/issues/2', { status: 409, json: { message: 'Busy' } });
    await expect(read(`${SHOP}/issue/2`)).rejects.toMatchObject({ code: -32603 });
  });

  it("gives the default branch's newest pipeline where its head has none, and says so", async () => {
    const { id } = await json(`${SHOP}/pipelines/latest`);
    const [forbidden, head_sha] = [{ status: 403, json: { message: '403 Forbidden' } }, 'f'.repeat(40)];
    gitlab.on('GET', '/projects/:id/pipelines/latest', forbidden);
    gitlab.on('GET', '/projects/:id/repository/commits/main', { json: { id: head_sha } });
    const fallback_note = expect.stringContaining('earlier commit');
    expect(await json(`${SHOP}/pipelines/latest`)).toMatchObject({ id, ref: 'main', head_sha, fallback_note });
    expect((await server.call('pipeline.latest', { project_id: 30 })).isError).toBe(true);
    await withServer({ excludeTools: ['pipeline.list'] }, (other) =>
      expect(read(`${SHOP}/pipelines/latest`, other)).rejects.toThrow(/excluded/),
    );
    gitlab.on('GET', '/projects/:id/pipelines', { json: [] });
    await expect(read(`${SHOP}/pipelines/latest`)).rejects.toThrow(/has no pipeline/);
  });

  it('removes secrets', async () => {
    gitlab.on('GET', '/projects/30/issues/1', { json: { iid: 1, description: `Use ${gitlab.token}` } });
    const { text } = (await read('gitlab://project/30/issue/1')).contents[0];
    expect(text).toContain('Use ');
    expect(text).not.toContain(gitlab.token);
  });

  it('hides a resource whose action is off, and stays inside the allowed projects', () =>
    withServer({ excludeTools: ['issue.get'], allowedProjects: ['platform/shop'] }, async (other) => {
      expect(await names(other)).toContain('project_issues');
      expect(await names(other)).not.toContain('issue');
      await expect(read(`${SHOP}/issue/1`, other)).rejects.toMatchObject({ code: -32602 });
      await expect(read('gitlab://tools/issue.get', other)).rejects.toThrow(/excluded/);
      expect((await json('gitlab://tools', other)).actions.issue.read).not.toContain('get');
      await expect(read('gitlab://project/demo%2Fapp/tags', other)).rejects.toMatchObject({ code: -40300 });
      expect(await json(`${SHOP}/tags`, other)).toHaveLength(2);
    }));

  it.each([
    [{ capabilitySurface: 'minimal' }, ['tool_detail', 'tool_manifest']],
    [{ actions: ['tag.list'] }, ['project_tags', 'tool_detail', 'tool_manifest']],
    [{ actions: ['tag.list'], excludeTools: ['gitlab_execute_action'] }, ['tool_detail', 'tool_manifest']],
  ])('gives no more than the tools do, with %j', (options, expected) =>
    withServer(options, async (other) => expect((await names(other)).sort()).toEqual(expected)),
  );

  it('serves what another feature adds, to the clients that it is for', () =>
    withServer({}, async (other) => {
      const page = { mimeType: 'text/html', read: () => ({ contents: [{ text: '<p>' }] }) };
      other.app.get(Resources).add({ ...page, uri: 'ui://a', name: 'a', isFor: (peer) => peer.showsForms });
      other.app.get(Resources).add({ ...page, uri: 'ui://b', name: 'b', isFor: (peer) => !peer.showsForms });
      expect((await names(other)).filter((name) => name.length === 1)).toEqual(['a']);
      expect((await read('ui://a', other)).contents).toEqual([{ uri: 'ui://a', mimeType: 'text/html', text: '<p>' }]);
      await expect(read('ui://b', other)).rejects.toMatchObject({ code: -32602 });
    }));
});

describe('the guides', () => {
  it('are short, may be cached, and name only actions that exist', async () => {
    const guides = (await server.client.listResources()).resources.filter(({ uri }) => uri.includes('/guides/'));
    expect(guides).toHaveLength(5);
    for (const { uri, size } of guides) {
      const { contents, cacheScope } = await read(uri);
      expect([Buffer.byteLength(contents[0].text), cacheScope]).toEqual([size, 'public']);
      expect(tokens(contents[0].text)).toBeLessThan(300);
      for (const [, id] of contents[0].text.matchAll(/`(.+?)`/g))
        expect((await server.app.get(Catalog).find(id))?.id).toBe(id);
    }
  });
});

describe('the manifest', () => {
  it('names every action', async () => {
    const { actions, action_count, tools, subscriptions } = await json('gitlab://tools');
    const listed = Object.values<object>(actions).flatMap((kinds) => Object.values(kinds).flat());
    expect([listed.length, action_count]).toEqual(Array(2).fill((await server.app.get(Catalog).listed()).length));
    expect(actions.branch.destructive).toContain('delete');
    expect(tools).toContain('gitlab_find_action');
    expect(subscriptions.subscribable_uri_templates).toHaveLength(26);
    expect(await json('gitlab://tools/gitlab_find_action')).toMatchObject({ kind: 'visible_tool' });
  });

  it.each([
    ['dynamic', 'branch.get', { kind: 'dynamic_action', tool: 'gitlab_read_action' }],
    ['meta', 'gitlab_branch.get', { kind: 'meta_action', tool: 'gitlab_branch' }],
    ['individual', 'gitlab_branch_get', { kind: 'individual_tool', tool: 'gitlab_branch_get' }],
  ])('tells how to call an action on the %s surface', (toolSurface, id, expected) =>
    withServer({ toolSurface }, async (other) => {
      const detail = await json(`gitlab://tools/${id}`, other);
      expect(detail).toMatchObject({ ...expected, id: 'branch.get', required_params: ['project_id', 'branch_name'] });
      const params = { project_id: 1, branch_name: 'main' };
      const { data } = await other.callTool(detail.tool, detail.action ? { action: detail.action, params } : params);
      expect(data.name).toBe('main');
    }),
  );
});
