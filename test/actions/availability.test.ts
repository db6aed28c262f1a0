// What a call does where GitLab is too old for it, or lacks the tier.
import { useEdition } from '../support/editions.js';
import { useEmbedded } from '../support/embedded.js';
import { useGitLab, writes } from '../support/server.js';

const gitlab = useGitLab();
const RENAME = '/projects/1/pipelines/41557/metadata';
const rename = (server) => server.call('pipeline.update_metadata', { project_id: 1, pipeline_id: 41557, name: 'n' });
const versionReads = () => gitlab.requests.filter(({ path }) => path === '/version').length;

describe.each(['16.0.0', '16.5.10-ee'])('on %s', (version) => {
  const server = useEdition(gitlab, version);

  test('an action of a later version is refused, with the version that it needs', async () => {
    expect((await rename(server)).text).toBe(
      `pipeline.update_metadata needs GitLab 16.6 or later. This is GitLab ${version}. Nothing was changed.`,
    );
    expect(writes(gitlab)).toEqual([]);
  });
});

describe.each(['16.6.0', '16.10.1-ee', '17.0.0-pre'])('on %s', (version) => {
  const server = useEdition(gitlab, version);

  test('it runs, and the version is read once, and only by a call that needs it', async () => {
    await server.call('branch.list', { project_id: 1 });
    expect(versionReads()).toBe(0);
    gitlab.on('PUT', RENAME, { json: { id: 41557, name: 'n' } });
    expect([(await rename(server)).isError, (await rename(server)).isError, versionReads()]).toEqual([false, false, 1]);
  });
});

describe('where the token may not read the version', () => {
  const server = useEmbedded(gitlab);

  test('the call is sent, and a refusal names the version', async () => {
    gitlab.on('GET', '/version', { status: 403, json: { error: 'insufficient_scope' } });
    gitlab.on('PUT', RENAME, { status: 404, json: { error: '404 Not Found' } });
    expect((await rename(server)).text).toMatch(/404.*needs GitLab 16.6 or later/);
  });
});

describe('with --tier', () => {
  const server = useEmbedded(gitlab, { tier: 'ce', toolSurface: 'individual' });

  test('what needs a higher one is not listed, and is refused with the tier', async () => {
    const { tools } = await server.client.listTools();
    const schemaOf = (name) => tools.find((tool) => tool.name === name)?.inputSchema;
    expect(schemaOf('gitlab_group_wiki_list')).toBeUndefined();
    expect(Object.keys(schemaOf('gitlab_issue_create').properties)).toEqual(expect.not.arrayContaining(['weight']));
    const create = await server.call('issue.create', { project_id: 1, title: 'A', weight: 2 });
    expect(create.text).toMatch(/weight needs GitLab Premium.*--tier=free/);
    expect(writes(gitlab)).toEqual([]);
  });
});

describe('a refusal by GitLab', () => {
  const server = useEmbedded(gitlab);

  test.each([
    [403, expect.stringContaining('access.token_project_list needs at least the Maintainer role.')],
    [400, expect.not.stringContaining('Maintainer')],
  ])('with %i names the role only if that may be why', async (status, text) => {
    gitlab.on('GET', '/projects/1/access_tokens', { status, json: { message: 'No.' } });
    expect((await server.call('access.token_project_list', { project_id: 1 })).text).toEqual(text);
  });
});

describe('another id', () => {
  const server = useEmbedded(gitlab);

  test('of jmrplens/gitlab-mcp-server runs the action that it means there', async () => {
    expect((await server.call('me', {})).data).toEqual((await server.call('user.current', {})).data);
  });
});
