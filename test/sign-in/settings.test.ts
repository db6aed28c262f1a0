import { Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import { Test } from '@nestjs/testing';
import { GitLabMcpModule } from 'nestjs-gitlab-mcp';
import { ProtectedResource } from '../../src/adapters/auth/oauth/protected-resource.js';
import { readCommandLine } from '../../src/config/command-line.js';
import { resolveConfig } from '../../src/config/config.js';
import { newRedis } from '../replicas/deployment.js';
import { post, textOf } from '../support/by-hand.js';
import { doctor as runDoctor } from '../support/doctor.js';
import { freePort } from '../support/process.js';
import { describeWith } from '../support/programs.js';
import { useGitLab } from '../support/server.js';
import { APPLICATION, Browser, newClient, signIn } from '../support/sign-in.js';
import { execute, rpc } from '../support/wire.js';
import { call, pairsAt, useBroker } from './setup.js';

const gitlab = useGitLab();
const publicUrl = 'https://mcp.example.com/mcp';
const WRITE = { project_id: 1, title: 'No' };

describe('the settings', () => {
  const configWith = (changes: object) => resolveConfig({ http: true, ...APPLICATION, publicUrl, ...changes });

  it.each([
    [{ publicUrl: undefined }, /needs publicUrl/],
    [{ publicUrl: 'http://mcp.example.com/mcp' }, /publicUrl to be https/],
    [{ oauthClientUid: undefined }, /needs oauthClientUid.*https:\/\/mcp.example.com\/oauth\/callback/],
    [{ oauthClientUid: 'one,two' }, /of one GitLab application/],
    [{ oauthClientSecret: undefined }, /needs oauthClientSecret/],
    [{ redisUrl: 'redis://127.0.0.1' }, /needs oauthEncryptionKey with Redis/],
    [{ oauthEncryptionKey: 'short' }, /at least 32 characters long\.$/],
    [{ authMode: 'legacy' }, /oauthClientUid has no effect unless authMode is oauth/],
  ])('refuse %j', (changes, message) => expect(() => configWith(changes)).toThrow(message));

  it("tell an operator of 0.1.0's mode what is missing", () => {
    const args = ['--http', '--auth-mode=oauth', '--oauth-client-uid=a', `--public-url=${publicUrl}`];
    expect(() => readCommandLine(args, { GITLAB_URL: gitlab.url })).toThrow(/needs GITLAB_MCP_OAUTH_CLIENT_SECRET/);
  });

  it.each([
    ['https://mcp.example.com/', '/.well-known/oauth-protected-resource'],
    ['https://example.com:8443/tools/mcp/', '/.well-known/oauth-protected-resource/tools/mcp'],
  ])('put the metadata of %s at %s', (publicUrl, expected) => {
    expect(new ProtectedResource(configWith({ publicUrl })).metadataPath).toBe(expected);
  });
});

describe('a read-only server that fetches no documents', () => {
  const broker = useBroker(gitlab, () => ({ readOnly: true, oauthMetadataDocuments: false }));

  it('asks for read_api alone, and never for more', async () => {
    const { body } = await new Browser(broker.url).fetch('/.well-known/oauth-protected-resource/mcp');
    const client = await signIn(broker.url, { params: { scope: 'api' } });
    expect([body.scopes_supported, client.tokens.scope, pairsAt(gitlab)[0].scopes]).toEqual([
      ['read_api'],
      'read_api',
      ['read_api'],
    ]);
    expect(textOf(await call(client, 'issue.create', WRITE))).toContain('read-only mode');
  });

  it('tells clients to register', async () => {
    const client = await newClient(broker.url, { clientId: `${broker.origin.replace('http', 'https')}/client.json` });
    const { body } = await client.browser.fetch('/.well-known/oauth-authorization-server');
    expect(body.client_id_metadata_document_supported).toBeUndefined();
    expect((await client.browser.fetch(client.authorizationUrl)).text).toContain('does not know the application');
  });
});

describe('a server with a tool for each action, --ignore-scopes and --json-response', () => {
  const options = { toolSurface: 'individual', ignoreScopes: true, jsonResponse: true, excludeTools: 'issue.delete' };
  const broker = useBroker(gitlab, () => options);

  it('asks a read-only sign-in for more, unless the action is off for everyone', async () => {
    const client = await signIn(broker.url, { params: { scope: 'read_api' } });
    const statusOf = async (name) => (await post(client, rpc(1, 'tools/call', { name, arguments: WRITE }))).status;
    expect([await statusOf('gitlab_issue_create'), await statusOf('gitlab_issue_delete')]).toEqual([403, 200]);
  });
});

describe('an application', () => {
  const mount = (path: string, url: string) =>
    GitLabMcpModule.forRoot({ ...APPLICATION, gitlabUrl: gitlab.url, publicUrl: url, path, shutdownGrace: 0 });

  it('can have only one mount with OAuth', async () => {
    @Module({ imports: [mount('a', publicUrl), mount('b', publicUrl)] })
    class Host {}
    await expect(NestFactory.create(Host, { logger: false, abortOnError: false })).rejects.toThrow(/Two mounts/);
  });

  it('signs clients in from a testing module too', async () => {
    const port = await freePort();
    const url = `http://127.0.0.1:${port}/mcp`;
    const module = await Test.createTestingModule({ imports: [mount('mcp', url)] }).compile();
    const app = module.createNestApplication(new FastifyAdapter({ forceCloseConnections: true }), { logger: false });
    await app.listen(port, '127.0.0.1');
    expect((await post(await signIn(url), execute(1, 'user.current', {}))).status).toBe(200);
    await app.close();
  });
});

describe('doctor', () => {
  const broker = useBroker(gitlab);

  function doctor(env = {}) {
    const settings = {
      GITLAB_URL: gitlab.url,
      GITLAB_MCP_PUBLIC_URL: broker.url,
      GITLAB_MCP_OAUTH_CLIENT_UID: APPLICATION.oauthClientUid,
      GITLAB_MCP_OAUTH_CLIENT_SECRET: APPLICATION.oauthClientSecret,
    };
    return runDoctor({ ...settings, ...env }, ['--http', '--auth-mode=oauth']);
  }

  it('passes a working setup, and says what it cannot see', async () => {
    expect(await doctor()).toMatchObject({
      code: 0,
      app: expect.stringMatching(`^ok .*${broker.origin}/oauth/callback and the scopes api and read_api`),
      public: expect.stringMatching(/^ok/),
      store: expect.stringMatching(/^ok In memory/),
    });
  });

  it('names a wrong secret, and a public URL that leads elsewhere', async () => {
    const env = { GITLAB_MCP_OAUTH_CLIENT_SECRET: 'gloas-wrong', GITLAB_MCP_PUBLIC_URL: `${broker.origin}/other` };
    expect(await doctor(env)).toMatchObject({
      code: 1,
      app: expect.stringMatching(/^FAIL .*GITLAB_MCP_OAUTH_CLIENT_SECRET/),
      public: expect.stringMatching(/^FAIL .*protected-resource\/other .*proxy/),
    });
  });

  it('warns of an application that is not confidential, and of a server that does not answer', async () => {
    gitlab.on('POST', '/oauth/token', { status: 400, json: { error: 'invalid_grant' } });
    gitlab.on('GET', '/.well-known/*', { reset: true });
    expect(await doctor({ GITLAB_MCP_PUBLIC_URL: gitlab.url })).toMatchObject({
      code: 0,
      app: expect.stringMatching(/^warn .*Confidential/),
      public: expect.stringMatching(/^warn .*cannot be reached/),
    });
  });

  it('keeps the secret from an address that is not GitLab', async () => {
    gitlab.on('GET', '/version', { status: 404, json: {} });
    expect((await doctor()).app).toMatch(/^skip/);
    expect(gitlab.requests).toHaveLength(1);
  });

  describeWith(['Redis'], 'with Redis', () => {
    it.each([
      [['--appendonly', 'yes'], /^ok/],
      [[], /^warn .*appendonly yes/],
      [['--appendonly', 'yes', '--maxmemory-policy', 'allkeys-lru'], /^warn .*noeviction/],
      [['--requirepass', 'another'], /^FAIL .*WRONGPASS/],
    ])('judges %j', async (settings, verdict) => {
      const redis = await newRedis(settings);
      await redis.start();
      const env = { GITLAB_MCP_REDIS_URL: redis.url, GITLAB_MCP_OAUTH_ENCRYPTION_KEY: 'k'.repeat(32) };
      expect((await doctor(env).finally(redis.stop)).store).toMatch(verdict);
    });
  });
});
