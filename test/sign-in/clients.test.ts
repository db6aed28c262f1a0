// Clients sign in through the pages in a real browser. It is never sent to a product's own address.
import { createPublicKey, generateKeyPairSync, randomUUID, sign } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import * as v2 from '@modelcontextprotocol/client';
import { Client as Client1 } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport as Transport1 } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { Browser, Page } from 'playwright-core';
import { launchBrowser } from '../support/browser.js';
import { describeWith } from '../support/programs.js';
import { useGitLab } from '../support/server.js';
import { type ClientSetup, newClient, register } from '../support/sign-in.js';
import { useDocuments } from './documents.js';
import { call, HOUR, pairsAt, useBroker } from './setup.js';

describeWith(['Chromium'], 'in a browser', () => {
  const gitlab = useGitLab();
  const documents = useDocuments();
  const broker = useBroker(gitlab, () => ({ caFile: documents.caFile }));
  let browser: Browser;
  let page: Page;
  const complaints: string[] = [];

  beforeAll(async () => {
    browser = await launchBrowser();
  });
  afterAll(() => browser.close());
  beforeEach(async () => {
    documents.passAsPublic(broker);
    page = await browser.newPage();
    page.on('console', (message) => /Content.Security.Policy/.test(message.text()) && complaints.push(message.text()));
  });
  afterEach(async () => {
    await page.close();
    expect(complaints).toEqual([]);
  });

  const allow = () => page.getByRole('button', { name: 'Allow' }).click();

  /** Allows the request, and takes the redirect to the client out of the last response before the browser sees it. */
  async function allowAndStop() {
    const devtools = await page.context().newCDPSession(page);
    await devtools.send('Fetch.enable', {
      patterns: [{ urlPattern: '*/oauth/authorize/*', requestStage: 'Response' }],
    });
    const location = new Promise<string>((resolve) =>
      devtools.on('Fetch.requestPaused', async ({ requestId, responseHeaders }) => {
        await devtools.send('Fetch.fulfillRequest', { requestId, responseCode: 200, responseHeaders: [], body: '' });
        resolve(responseHeaders!.find(({ name }) => /^location$/i.test(name))!.value);
      }),
    );
    await allow();
    return new URL(await location);
  }

  it('takes the answer though a proxy sets Referrer-Policy: no-referrer', async () => {
    const client = await newClient(broker.url);
    const devtools = await page.context().newCDPSession(page);
    await devtools.send('Fetch.enable', { patterns: [{ urlPattern: '*/oauth/consent/*', requestStage: 'Response' }] });
    const answered = new Promise((resolve) =>
      devtools.on('Fetch.requestPaused', async ({ requestId, request, responseStatusCode, responseHeaders }) => {
        const isAnswer = request.method === 'POST';
        const body = isAnswer ? '' : (await devtools.send('Fetch.getResponseBody', { requestId })).body;
        const headers = isAnswer ? [] : [...responseHeaders!, { name: 'Referrer-Policy', value: 'no-referrer' }];
        await devtools.send('Fetch.fulfillRequest', { requestId, responseCode: 200, responseHeaders: headers, body });
        if (isAnswer) resolve(responseStatusCode);
      }),
    );
    await page.goto(client.authorizationUrl);
    await allow();
    expect(await answered).toBe(303);
  });

  describe("the SDK's client", () => {
    const listener = createServer((_request, response) => response.end('Signed in.'));
    beforeAll(() => once(listener.listen(0, '127.0.0.1'), 'listening'));
    afterAll(() => void listener.close().closeAllConnections());

    /** What an application gives the SDK: somewhere to keep things, and a browser. */
    function newProvider() {
      const kept: any = {};
      const redirectUrl = `http://127.0.0.1:${(listener.address() as any).port}/callback`;
      return {
        kept,
        redirectUrl,
        clientMetadata: { client_name: 'SDK', redirect_uris: [redirectUrl], token_endpoint_auth_method: 'none' },
        clientInformation: () => kept.client,
        saveClientInformation: (client) => void (kept.client = client),
        tokens: () => kept.tokens,
        saveTokens: (tokens) => void (kept.tokens = tokens),
        codeVerifier: () => kept.verifier,
        saveCodeVerifier: (verifier) => void (kept.verifier = verifier),
        discoveryState: () => kept.discovery,
        saveDiscoveryState: (discovery) => void (kept.discovery = discovery),
        async redirectToAuthorization(url: URL) {
          await page.goto(url.href);
          await allow();
          await page.getByText('Signed in.').waitFor();
          kept.answer = new URL(page.url()).searchParams;
        },
      };
    }

    const info = { name: 'test', version: '1' };
    const newClient2 = () => new v2.Client(info, { versionNegotiation: { mode: { pin: '2026-07-28' } } });
    const run = (client, action, params = {}) =>
      client.callTool({ name: 'gitlab_execute_action', arguments: { action, params } });

    it.each([
      ['1.x', () => new Client1(info), Transport1, (answer) => answer.get('code')],
      ['2.x', newClient2, v2.StreamableHTTPClientTransport, (answer) => answer],
    ])(
      '%s signs in, calls a tool, and renews its token when that ends',
      async (_sdk, make: any, Transport: any, codeIn) => {
        const authProvider = newProvider();
        const unsigned = new Transport(new URL(broker.url), { authProvider });
        await expect(make().connect(unsigned)).rejects.toThrow();
        await unsigned.finishAuth(codeIn(authProvider.kept.answer));
        const first = authProvider.kept.tokens;
        expect(first.scope).toBe('api');

        const client = make();
        await client.connect(new Transport(new URL(broker.url), { authProvider }));
        expect((await run(client, 'user.current')).structuredContent.username).toBe('demo');
        broker.clock.ahead += 3 * HOUR;
        expect((await run(client, 'user.current')).structuredContent.username).toBe('demo');
        expect(authProvider.kept.tokens.access_token).not.toBe(first.access_token);
        await client.close();
      },
    );

    it('2.x asks for more when a write meets a read-only sign-in', async () => {
      const authProvider = newProvider();
      const transport = new v2.StreamableHTTPClientTransport(new URL(broker.url), { authProvider });
      await v2.auth(authProvider, { serverUrl: broker.url, scope: 'read_api' });
      await transport.finishAuth(authProvider.kept.answer);
      const client = newClient2();
      await client.connect(transport);
      const write = () => run(client, 'issue.create', { project_id: 1, title: 'Now allowed' });

      await expect(write()).rejects.toThrow(v2.UnauthorizedError);
      await transport.finishAuth(authProvider.kept.answer);
      expect((await write()).structuredContent.title).toBe('Now allowed');
      expect(pairsAt(gitlab).map(({ scopes }) => scopes)).toEqual([['read_api'], ['api']]);
      await client.close();
    });
  });

  const CLAUDE = 'https://claude.ai/api/mcp/auth_callback';
  const CLAUDE_CODE = ['http://localhost/callback', 'http://127.0.0.1/callback'];
  const CHATGPT = 'https://chatgpt.com/connector_platform_oauth_redirect';
  const CONNECTOR = 'https://chatgpt.com/connector/oauth/one-of-many';
  const VS_CODE = ['http://127.0.0.1:33418/', 'https://vscode.dev/redirect'];
  const CURSOR = [
    'http://localhost:8787/callback',
    'https://www.cursor.com/agents/mcp/oauth/callback',
    'cursor://anysphere.cursor-mcp/oauth/callback',
  ];
  const withDevice = {
    grant_types: ['authorization_code', 'refresh_token', 'urn:ietf:params:oauth:grant-type:device_code'],
  };
  const withSecret = { token_endpoint_auth_method: 'client_secret_post' };

  const byRegistration = async (metadata): Promise<ClientSetup> => ({ metadata });
  const byDocument = async (metadata): Promise<ClientSetup> => ({ clientId: documents.publish(metadata) });

  /** The operator registers it once, and types its id and secret into the product. */
  async function byFixedId(metadata): Promise<ClientSetup> {
    const { client_id, client_secret } = (await register(broker.url, metadata)).body;
    return { clientId: client_id, credentials: () => ({ client_secret }) };
  }

  async function byDocumentWithKeys(metadata): Promise<ClientSetup> {
    const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
    const jwks_uri = documents.serve({ keys: [createPublicKey(privateKey).export({ format: 'jwk' })] });
    const clientId = documents.publish({ ...metadata, token_endpoint_auth_method: 'private_key_jwt', jwks_uri });
    function credentials() {
      const claims = {
        iss: clientId,
        sub: clientId,
        aud: broker.origin,
        jti: randomUUID(),
        exp: Math.floor(Date.now() / 1000) + 60,
      };
      const signed = [{ alg: 'RS256' }, claims]
        .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
        .join('.');
      return {
        client_assertion_type: 'urn:ietf:params:oauth:client-assertion-type:jwt-bearer',
        client_assertion: `${signed}.${sign('sha256', Buffer.from(signed), privateKey).toString('base64url')}`,
      };
    }
    return { clientId, credentials };
  }

  it.each([
    ['Claude', 'a document', CLAUDE, byDocument, [CLAUDE], {}],
    ['Claude', 'registration', CLAUDE, byRegistration, [CLAUDE], { scope: 'claudeai' }],
    ['Claude Code', 'a document', 'http://localhost:54321/callback', byDocument, CLAUDE_CODE, {}],
    ['Claude Code', 'registration', 'http://127.0.0.1:54322/callback', byRegistration, CLAUDE_CODE, {}],
    ['ChatGPT', 'a document with keys', CHATGPT, byDocumentWithKeys, [CHATGPT], {}],
    ['ChatGPT', 'registration', CHATGPT, byRegistration, [CHATGPT], withSecret],
    ['ChatGPT', 'a fixed id', CHATGPT, byFixedId, [CHATGPT], withSecret],
    ['ChatGPT', 'a connector of its own', CONNECTOR, byRegistration, [CONNECTOR], withSecret],
    ['VS Code', 'a document', 'http://127.0.0.1:54323/', byDocument, VS_CODE, withDevice],
    ['VS Code', 'registration', VS_CODE[1], byRegistration, VS_CODE, withDevice],
    ['Cursor', 'registration', CURSOR[0], byRegistration, CURSOR, {}],
    ['Cursor', 'a fixed id', CURSOR[1], byFixedId, CURSOR, {}],
    ['Cursor', 'registration', CURSOR[2], byRegistration, CURSOR, {}],
  ])(
    'a client shaped like %s signs in by %s, for %s',
    async (client_name, _way, redirectUri, introduce, redirect_uris, more) => {
      const params = { resource: client_name === 'ChatGPT' ? broker.url : undefined };
      const setup = await introduce({ client_name, redirect_uris, ...more });
      const client = await newClient(broker.url, { ...setup, redirectUri, params });
      await page.goto(client.authorizationUrl);
      const shown = await page.locator('main').innerText();
      expect(shown).toContain(`Allow ${client_name} to`);
      expect(shown).toContain(redirectUri);
      expect(shown.includes('Any program on this computer')).toBe(!redirectUri.startsWith('https:'));

      const answer = await allowAndStop();
      expect(answer.href.split('?')[0]).toBe(redirectUri);
      expect([(await client.redeem(answer)).status, (await client.refresh()).status]).toEqual([200, 200]);
      expect((await call(client)).structuredContent.username).toBe('demo');
    },
  );
});
