import { NestFactory } from '@nestjs/core';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { Module } from '@nestjs/common';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import { GitLabMcpModule } from 'nestjs-gitlab-mcp';
import { actions } from '../support/actions.js';
import { useEmbedded } from '../support/embedded.js';
import { connect, useGitLab, writes } from '../support/server.js';

const gitlab = useGitLab();
const server = useEmbedded(gitlab);

const OWN = 41;
const NEW = `glpat-${'aB3_x'.repeat(12)}.01.0w1abcdef`;
const yes = { confirm: true };
const stored = { name: 'ci', scopes: ['api'], created_at: '2026-01-01T18:30:00.000Z', expires_at: '2026-04-01' };
const issued = { ...stored, id: 99, token: NEW };
const inDays = (days: number) => new Date(Date.now() + days * 86_400_000).toISOString().slice(0, 10);

/** As in GitLab, the old token is refused once it has been rotated. */
beforeEach(() => {
  let isLive = true;
  const refused = { status: 401, json: { error: 'invalid_token', error_description: 'Token was revoked.' } };
  gitlab.on('GET', '/personal_access_tokens/self', () => (isLive ? { json: { ...stored, id: OWN } } : refused));
  gitlab.on('POST', '*/self/rotate', () => ((isLive = false), { json: issued }));
});

test.each([
  ['token_project_create', { project_id: 1, name: 'ci', scopes: ['api'] }, /outside this server's limits.* scopes api/],
  ['token_group_rotate', { group_id: 2, token_id: 5 }, /end that group access token at once/],
  ['token_personal_rotate_self', {}, /the token that this server itself uses/],
  ['token_project_rotate_self', { project_id: 1 }, /the token that this server itself uses/],
  ['token_personal_revoke_self', {}, /the token that this server itself uses/],
])('%s asks first, and says what is at stake', async (name, params, danger) => {
  const { text } = await server.call(`access.${name}`, params);
  expect([text, writes(gitlab)]).toEqual([expect.stringMatching(danger), []]);
});

test('a new token is shown whole, and a stored one never', async () => {
  gitlab.on('POST', '/projects/1/access_tokens', { status: 201, json: issued });
  const made = await server.call('access.token_project_create', { project_id: 1, name: 'ci', scopes: ['api'] }, yes);
  expect(made.data.token).toBe(NEW);
  expect(made.text).toContain(NEW);

  gitlab.on('GET', '/projects/1/access_tokens', { json: [issued] });
  const listed = await server.call('access.token_project_list', { project_id: 1, fields: ['*'] });
  expect(listed.data.tokens).toEqual([{ ...stored, id: 99 }]);
});

test.each([
  ['token_personal_rotate', {}, 'rotate_self'],
  ['token_project_rotate', { project_id: 1 }, 'rotate_self'],
  ['token_personal_revoke', {}, 'revoke_self'],
  ['token_group_revoke', { group_id: 2 }, 'revoke_self'],
])('%s does not end the token in use', async (name, params, instead) => {
  const { text } = await server.call(`access.${name}`, { ...params, token_id: OWN }, yes);
  expect([text, writes(gitlab)]).toEqual([expect.stringContaining(`use access.token_personal_${instead}`), []]);
});

test('a rotation keeps the lifetime, unless a date is given', async () => {
  gitlab.on('GET', '/projects/1/access_tokens/5', { json: { ...stored, id: 5 } });
  gitlab.on('POST', '/projects/1/access_tokens/5/rotate', { json: issued });
  const before = inDays(90);
  await server.call('access.token_project_rotate', { project_id: 1, token_id: 5 }, yes);
  await server.call('access.token_project_rotate', { project_id: 1, token_id: 5, expires_at: '2030-01-01' }, yes);
  const [kept, given] = writes(gitlab).map(({ body }: any) => body.expires_at);
  expect([before, inDays(90)]).toContain(kept);
  expect(given).toBe('2030-01-01');
});

test('the token in use asks for one rotation, however often that is called for', async () => {
  const rotate = () => server.call('access.token_personal_rotate_self', {}, yes);
  const results = [...(await Promise.all([rotate(), rotate()])), await rotate()];
  expect(writes(gitlab)).toHaveLength(1);
  expect(results.flatMap(({ data }) => data?.token ?? [])).toEqual([NEW]);
  expect(results.find(({ isError }) => !isError)!.text).toContain('Put the new one where it was set');
});

test('a rotation whose reply is lost is not sent again', async () => {
  gitlab.on('POST', '*/self/rotate', { status: 502, json: {} });
  const { text } = await server.call('access.token_personal_rotate_self', {}, yes);
  expect(text).toContain('If calls now fail with 401, it was rotated');
  expect(writes(gitlab)).toHaveLength(1);
});

test.each([false, true])(
  "an application's token is neither handed over nor ended (issueCredentials: %s)",
  async (issueCredentials) => {
    const credential = () => ({ id: 'ada', token: gitlab.token });
    class App {}
    Module({
      imports: [GitLabMcpModule.forRoot({ gitlabUrl: gitlab.url, logLevel: 'error', credential, issueCredentials })],
    })(App);
    const app = await NestFactory.create(App, new FastifyAdapter(), { logger: false });
    await app.listen(0, '127.0.0.1');
    const { client, call } = await connect(new StreamableHTTPClientTransport(new URL('/mcp', await app.getUrl())));
    try {
      for (const [name, params] of [
        ['personal_rotate_self', {}],
        ['project_rotate_self', { project_id: 1 }],
        ['personal_revoke_self', {}],
        ['personal_rotate', { token_id: OWN }],
      ] as const)
        expect((await call(`access.token_${name}`, params, yes)).text).toMatch(
          /cannot be rotated or revoked from here|--issue-credentials/,
        );
      expect(writes(gitlab)).toEqual([]);

      await call('access.token_project_create', { project_id: 1, name: 'Mine', scopes: ['api'] }, yes);
      await call('runner.reset_instance_reg_token', {}, yes);
      expect(writes(gitlab)).toHaveLength(issueCredentials ? 2 : 0);
    } finally {
      await client.close();
      await app.close();
    }
  },
);

test('each action that shows a new credential is held to --issue-credentials', () => {
  const showing = actions.filter(({ reveals }) => reveals?.some((field) => field === 'token' || field === 'secret'));
  const free = showing.filter(
    ({ grantsAccess, params }) =>
      !grantsAccess && !Object.values(params).some(({ spec }) => spec.required && spec.grantsAccess),
  );
  // The test above covers the token in use, and a trigger token can only start pipelines.
  expect(free.map(({ id }) => id).filter((id) => !id.endsWith('_rotate_self'))).toEqual(['pipeline.trigger_create']);
});
