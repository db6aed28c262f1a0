// From a client's first request to its code.
import { useGitLab } from '../support/server.js';
import { Browser, newClient, REDIRECT, register, signIn } from '../support/sign-in.js';
import { DAY, exchangesAt, MINUTE, pairsAt, useBroker } from './setup.js';

const gitlab = useGitLab({ basePath: '/gitlab' });
const broker = useBroker(gitlab);

const approvalCookies = (browser: Browser) => [...browser.cookies.keys()].filter((name) => name.startsWith('__Host-'));

describe('the metadata', () => {
  it('leads anyone from the resource to this server, whatever Host says', async () => {
    const headers = { origin: 'https://client.example', 'x-forwarded-host': 'other.example' };
    const browser = new Browser(broker.url, { headers });
    const resource = await browser.fetch('/.well-known/oauth-protected-resource/mcp');
    expect(resource.body).toMatchObject({
      resource: broker.url,
      authorization_servers: [broker.origin],
      scopes_supported: ['api'],
    });

    const server = await browser.fetch('/.well-known/oauth-authorization-server');
    expect(server.body).toMatchObject({
      issuer: broker.origin,
      authorization_endpoint: `${broker.origin}/oauth/authorize`,
      token_endpoint: `${broker.origin}/oauth/token`,
      registration_endpoint: `${broker.origin}/oauth/register`,
      revocation_endpoint: `${broker.origin}/oauth/revoke`,
      response_types_supported: ['code'],
      grant_types_supported: ['authorization_code', 'refresh_token'],
      code_challenge_methods_supported: ['S256'],
      token_endpoint_auth_methods_supported: expect.arrayContaining(['none', 'private_key_jwt']),
      scopes_supported: ['api', 'read_api'],
      client_id_metadata_document_supported: true,
      authorization_response_iss_parameter_supported: true,
    });
    for (const { url, headers } of [resource, server]) {
      expect(headers.get('access-control-allow-origin')).toBe('*');
      expect((await browser.fetch(url, { method: 'OPTIONS' })).status).toBe(204);
    }
  });

  it.each(['/.well-known/openid-configuration', '/jwks', '/session/end/confirm', '/oauth/register/someone'])(
    "has none of the library's other routes: %s",
    async (path) => expect((await new Browser(broker.url).fetch(path)).body).toMatchObject({ statusCode: 404 }),
  );
});

describe('registration', () => {
  it.each([
    'http://client.example/callback',
    'http://localhost.client.example/callback',
    'https://claude.ai@client.example/callback',
    'https://client.example/callback#fragment',
    'javascript:alert(1)',
    'other-app://callback',
    'cursor://someone.else/oauth/callback',
    7,
  ])('refuses the redirect URI %s', async (uri) => {
    for (const application_type of ['web', 'native']) {
      const { status, body } = await register(broker.url, { application_type, redirect_uris: [REDIRECT, uri] });
      expect([status, body.error]).toEqual([400, 'invalid_redirect_uri']);
    }
  });

  it('passes over what it has no use for, and refuses too much of the rest', async () => {
    const { body } = await register(broker.url, {
      scope: 'claudeai',
      logo_uri: 'not a URL',
      grant_types: ['authorization_code', 'urn:ietf:params:oauth:grant-type:device_code'],
    });
    expect(body.grant_types).toEqual(['authorization_code']);
    expect(body).not.toHaveProperty('logo_uri');
    expect((await register(broker.url, { client_name: 'x'.repeat(4000) })).body.error_description).toMatch(
      /3072 bytes/,
    );
  });

  it('is forgotten after a day, unless somebody signs in', async () => {
    const [unused, used] = [await newClient(broker.url), await signIn(broker.url)];
    broker.clock.ahead += DAY;
    expect((await unused.browser.fetch(unused.authorizationUrl)).text).toContain('does not know the application');
    expect((await used.browser.openConsent(used.authorizationUrl)).status).toBe(200);
  });

  it('is limited for each address behind the proxy, whatever the caller itself claims', async () => {
    // These addresses are only text in a header.
    const from = (address: string) => register(broker.url, {}, { headers: { 'x-forwarded-for': address } });
    for (let count = 0; count < 100; count++) expect((await from(`9.9.9.${count}, 2a00:1::${count}`)).status).toBe(201);
    const { status, headers, body } = await from('2a00:1::ffff, 10.0.0.1');
    expect([status, body.error]).toEqual([429, 'temporarily_unavailable']);
    expect((await from('2a00:2::1')).status).toBe(201);
    broker.clock.ahead += Number(headers.get('retry-after')) * 1000;
    expect((await from('2a00:1::1')).status).toBe(201);
  });
});

describe('an authorization request', () => {
  it.each([
    // CVE-2025-4143
    ['an unregistered redirect URI', { redirect_uri: 'https://other.example/callback' }, 'has not registered'],
    ['a longer path', { redirect_uri: `${REDIRECT}/more` }, 'has not registered'],
    ['an added query', { redirect_uri: `${REDIRECT}?to=other` }, 'has not registered'],
    ['another port', { redirect_uri: 'https://client.example:8443/callback' }, 'has not registered'],
    // CVE-2025-4144
    ['no PKCE', { code_challenge: undefined, code_challenge_method: undefined }, 'PKCE'],
    ['plain PKCE', { code_challenge_method: 'plain' }, 'code_challenge_method'],
    // CVE-2025-69196
    ['another resource', { resource: 'https://other.example/mcp' }, 'another server'],
    ['the implicit flow', { response_type: 'token' }, 'unsupported_response_type'],
    ['an unknown client', { client_id: 'nobody' }, 'does not know'],
    ['a huge state', { state: 'x'.repeat(5000) }, 'too long'],
  ])('with %s ends on our page, and sends the browser nowhere', async (_case, params, words) => {
    const metadata = { token_endpoint_auth_method: 'client_secret_post' };
    const { browser, authorizationUrl } = await newClient(broker.url, { params, metadata });
    const { status, location, text } = await browser.fetch(authorizationUrl);
    expect([Math.floor(status / 100), location]).toEqual([4, null]);
    expect(text).toContain(words);
  });

  it('is limited for each address', async () => {
    const browser = new Browser(broker.url);
    let [sent, reply] = [0, undefined];
    while (reply?.status !== 429 && ++sent < 1000) reply = await browser.fetch('/oauth/authorize');
    expect(sent).toBeGreaterThan(300);
    expect(reply.text).toContain('Too many sign-in steps');
  });

  it.each([
    [undefined, 'api', 'api'],
    ['read_api', 'read_api', 'read_api'],
    ['read_api api', 'api read_api', 'api'],
    ['openid offline_access read_api sudo', 'read_api', 'read_api'],
  ])('for the scope %s gets %s, and asks GitLab for %s', async (scope, ours, theirs) => {
    const { tokens } = await signIn(broker.url, { params: { scope, prompt: 'consent', nonce: 'n' } });
    expect(Object.keys(tokens).sort()).toEqual(['access_token', 'expires_in', 'refresh_token', 'scope', 'token_type']);
    expect([tokens.scope, pairsAt(gitlab)[0].scopes]).toEqual([ours, [theirs]]);
  });
});

describe('the consent page', () => {
  it('names the client as text, the scope and the redirect URI, and cannot be framed', async () => {
    const { browser, authorizationUrl } = await newClient(broker.url, { metadata: { client_name: '<b>A\u202e&B' } });
    const { text, headers } = await browser.openConsent(authorizationUrl);
    for (const words of ['&#60;b&#62;A&#38;B', '<code>api</code>', `<code>${REDIRECT}</code>`, '<b>client.example</b>'])
      expect(text).toContain(words);
    expect(headers.get('content-security-policy')).toMatch(/default-src 'none'.*frame-ancestors 'none'/);
    expect([headers.get('x-frame-options'), headers.get('cache-control')]).toEqual(['DENY', 'no-store']);
  });

  // GHSA-c2jp-c369-7pvx
  it('comes before GitLab for every request, in a browser that has signed in before too', async () => {
    const first = await signIn(broker.url);
    const second = await newClient(broker.url, { params: { prompt: 'none' } });
    gitlab.requests.length = 0;
    for (const { authorizationUrl } of [first, second])
      expect((await first.browser.openConsent(authorizationUrl)).text).toContain('name="csrf"');
    expect([gitlab.requests, approvalCookies(first.browser)]).toEqual([[], []]);
  });

  it('cannot be skipped by resuming the request', async () => {
    const { browser, authorizationUrl } = await newClient(broker.url);
    const { url } = await browser.openConsent(authorizationUrl);
    expect((await browser.fetch(url.replace('/consent/', '/authorize/'))).location).toMatch(/^\/oauth\/consent\//);
  });

  it('takes an answer only from its own form, in the browser that it was shown to', async () => {
    const { browser, authorizationUrl } = await newClient(broker.url);
    const page = await browser.openConsent(authorizationUrl);
    const other = new Browser(broker.url);
    expect((await other.answer(page)).status).toBe(400);
    await other.openConsent(authorizationUrl);
    expect((await other.answer(page)).status).toBe(403);
    expect((await browser.answer(page, 'allow', { csrf: '' })).status).toBe(403);
    expect((await browser.answer(page, 'allow', {}, 'https://sibling.example')).status).toBe(403);
    expect([approvalCookies(browser), approvalCookies(other)]).toEqual([[], []]);

    const { setCookies, location } = await browser.answer(page);
    expect(setCookies).toEqual([
      expect.stringMatching(/^__Host-.*; Path=\/; Max-Age=600; Secure; HttpOnly; SameSite=Lax$/),
    ]);
    expect(location.split('?')[0]).toBe(`${gitlab.url}/oauth/authorize`);
    expect(location).not.toContain('the-state');
  });

  it.each(['here', 'at GitLab'])('tells the client of a refusal %s', async (where) => {
    const { browser, authorizationUrl } = await newClient(broker.url);
    const answer =
      where === 'here'
        ? new URL(
            (await browser.fetch((await browser.answer(await browser.openConsent(authorizationUrl), 'deny')).location))
              .location,
          )
        : await browser.fromCallback(
            (await browser.upToCallback(authorizationUrl)).replace(/code=\w+/, 'error=access_denied'),
          );
    expect(answer.origin + answer.pathname).toBe(REDIRECT);
    expect(Object.fromEntries(answer.searchParams)).toMatchObject({
      error: 'access_denied',
      state: 'the-state',
      iss: broker.origin,
    });
    expect(exchangesAt(gitlab)).toBe(0);
  });
});

describe("GitLab's answer", () => {
  it('gives the client a code of ours, with its state and our issuer, once', async () => {
    const { browser, authorizationUrl } = await newClient(broker.url);
    const callback = await browser.upToCallback(authorizationUrl);
    const cookies = new Map(browser.cookies);
    const answer = await browser.fromCallback(callback);
    expect(Object.fromEntries(answer.searchParams)).toEqual({
      code: expect.any(String),
      state: 'the-state',
      iss: broker.origin,
    });
    expect(callback).not.toContain(answer.searchParams.get('code'));

    for (const [name, value] of cookies) browser.cookies.set(name, value);
    expect([(await browser.fetch(callback)).status, exchangesAt(gitlab)]).toEqual([400, 1]);
  });

  // CVE-2026-27124
  it('is refused in a browser that did not consent, and is then of no use to the one that did', async () => {
    const { browser, authorizationUrl } = await newClient(broker.url);
    const toGitLab = await browser.answer(await browser.openConsent(authorizationUrl));
    const other = new Browser(broker.url);
    other.cookies.set(approvalCookies(browser)[0], 'a-guess');
    const callback = (await other.fetch(toGitLab.location)).location;
    for (const each of [other, browser]) expect((await each.fetch(callback)).text).toContain('another browser');
    expect(exchangesAt(gitlab)).toBe(0);
  });

  it('gives no code to a browser that only began the request, and whose cookie was in the one that allowed it', async () => {
    const { browser: beginner, authorizationUrl } = await newClient(broker.url);
    const { location: page } = await beginner.fetch(authorizationUrl);
    const allower = new Browser(broker.url);
    for (const [name, value] of beginner.cookies) if (name.includes('request')) allower.cookies.set(name, value);
    const toGitLab = await allower.answer(await allower.fetch(page));
    const { location: lastStep } = await allower.fetch((await allower.fetch(toGitLab.location)).location);

    const { status, location, text } = await beginner.fetch(lastStep);
    expect([status, location]).toEqual([400, null]);
    expect(text).toContain('another browser');
  });

  it('is refused without its state, and after ten minutes', async () => {
    const { browser, authorizationUrl } = await newClient(broker.url);
    const callback = await browser.upToCallback(authorizationUrl);
    expect((await browser.fetch(callback.replace(/&state=.*/, ''))).status).toBe(400);
    broker.clock.ahead += 10 * MINUTE;
    expect([(await browser.fetch(callback)).status, exchangesAt(gitlab)]).toEqual([400, 0]);
  });

  it.each([
    ['a wrong secret', () => (gitlab.state.oauth.applications[1].secret = 'renewed'), /GITLAB_MCP_OAUTH_CLIENT_SECRET/],
    [
      'an outage',
      () => gitlab.on('POST', '/oauth/token', { status: 502, html: '<h1>Bad gateway</h1>' }),
      /answered 502/,
    ],
    [
      'a refusal that quotes the form',
      () => gitlab.on('POST', '/oauth/token', { status: 400, text: 'Blocked: client_secret=gloas-stand-in-secret' }),
      /Blocked: client_secret=\[client_secret\]/,
    ],
  ])("ends on our page after %s, with the cause in the operator's log", async (_case, arrange, cause) => {
    const { browser, authorizationUrl } = await newClient(broker.url);
    arrange();
    expect((await browser.fetch(await browser.upToCallback(authorizationUrl))).status).toBe(502);
    expect(broker.logged).toMatchObject([{ level: 'warn', error: expect.stringMatching(cause) }]);
  });
});
