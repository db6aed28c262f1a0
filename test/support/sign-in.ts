// An OAuth client and its user's browser, a step at a time. Neither goes anywhere but to the server and the stand-in.
import { hash, randomBytes } from 'node:crypto';
import { freePort, launchHttp } from './process.js';

/** The stand-in's confidential application, as the module's options. */
export const APPLICATION = {
  authMode: 'oauth',
  oauthClientUid: 'stand-in-server',
  oauthClientSecret: 'gloas-stand-in-secret',
} as const;

export const REDIRECT = 'https://client.example/callback';

/** The built server. Without a `publicUrl`, that is its own address. */
export async function launchBroker(gitlab: { url: string }, args: string[] = [], env = {}, publicUrl?: string) {
  const address = `127.0.0.1:${await freePort()}`;
  const url = publicUrl ?? `http://${address}/mcp`;
  const flags = ['--auth-mode=oauth', `--oauth-client-uid=${APPLICATION.oauthClientUid}`, `--public-url=${url}`];
  const variables = { GITLAB_URL: gitlab.url, GITLAB_MCP_OAUTH_CLIENT_SECRET: APPLICATION.oauthClientSecret, ...env };
  return launchHttp([...flags, `--http-addr=${address}`, ...args], variables);
}

export interface ClientSetup {
  /** What it registers with. */
  metadata?: object;
  /** In place of registering. */
  clientId?: string;
  redirectUri?: string;
  /** More parameters for its authorization request. `undefined` leaves one out. */
  params?: Record<string, string | undefined>;
  /** More fields for each request to the token endpoint. */
  credentials?: () => Record<string, string>;
  /** The origin at which the public URL's server really listens, asked for each request. */
  via?: () => string;
  headers?: Record<string, string>;
}

export class Browser {
  readonly cookies = new Map<string, string>();
  /** Every header and body that it got from the server. */
  readonly seen: string[] = [];
  private readonly origin: string;

  constructor(
    publicUrl: string,
    private readonly setup: ClientSetup = {},
  ) {
    this.origin = new URL(publicUrl).origin;
  }

  async fetch(address: string, init: RequestInit = {}) {
    const url = new URL(address, this.origin);
    const isOurs = url.origin === this.origin;
    const target = isOurs ? new URL(url.pathname + url.search, this.setup.via?.() ?? this.origin) : url;
    if (target.hostname !== '127.0.0.1') throw new Error(`A test must not go to ${target.href}`);
    const cookie = [...this.cookies].map((pair) => pair.join('=')).join('; ');
    const headers = { ...(isOurs && { cookie }), ...this.setup.headers, ...init.headers };
    const response = await fetch(target, { ...init, headers, redirect: 'manual' });
    const setCookies = response.headers.getSetCookie();
    for (const [, name = '', value] of setCookies.map((line) => /^(.*?)=([^;]*)/.exec(line)!))
      if (value) this.cookies.set(name, value);
      else this.cookies.delete(name);
    const text = await response.text();
    if (isOurs) this.seen.push(JSON.stringify([...response.headers]) + text);
    const body = response.headers.get('content-type')?.includes('json') ? JSON.parse(text) : undefined;
    const location = response.headers.get('location')!;
    return { url: url.href, status: response.status, headers: response.headers, setCookies, location, text, body };
  }

  /** Answers the consent page. */
  answer(page: { url: string; text: string }, answer = 'allow', changes: object = {}, origin = this.origin) {
    const csrf = /name="csrf" value="(.*?)"/.exec(page.text)![1]!;
    return this.fetch(page.url, {
      method: 'POST',
      headers: { origin },
      body: new URLSearchParams({ csrf, answer, ...changes }),
    });
  }

  async openConsent(authorizationUrl: string) {
    const { location, text } = await this.fetch(authorizationUrl);
    if (!location) throw new Error(`No consent page: ${text.split('<main>')[1]}`);
    return this.fetch(location);
  }

  /** Allows the request, and gives the URL with which GitLab sends the browser back. */
  async upToCallback(authorizationUrl: string) {
    const toGitLab = await this.answer(await this.openConsent(authorizationUrl));
    return (await this.fetch(toGitLab.location)).location;
  }

  /** Gives the URL that the client's answer is in, without going there. */
  async fromCallback(callback: string) {
    const { location, text } = await this.fetch(callback);
    if (!location) throw new Error(`The callback failed: ${text.split('<main>')[1]}`);
    return new URL((await this.fetch(location)).location);
  }

  async approve(authorizationUrl: string) {
    return this.fromCallback(await this.upToCallback(authorizationUrl));
  }
}

export function register(url: string, metadata: object = {}, setup: ClientSetup = {}) {
  const body = {
    client_name: 'Test client',
    redirect_uris: [REDIRECT],
    token_endpoint_auth_method: 'none',
    ...metadata,
  };
  const init = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
  return new Browser(url, setup).fetch('/oauth/register', init);
}

const defined = (fields: object) =>
  new URLSearchParams(Object.entries(fields).filter(([, value]) => value !== undefined));

/** A client that has yet to sign in. Once it has, it is a `Sender`. */
export async function newClient(url: string, setup: ClientSetup = {}) {
  const { redirectUri = REDIRECT } = setup;
  const registered = setup.clientId ? { client_id: setup.clientId } : (await register(url, setup.metadata, setup)).body;
  if (!registered.client_id) throw new Error(JSON.stringify(registered));
  const { client_id, client_secret } = registered;
  const verifier = randomBytes(32).toString('base64url');
  const browser = new Browser(url, setup);
  const postForm = (path: string, fields: object) =>
    browser.fetch(path, {
      method: 'POST',
      body: defined({ client_id, client_secret, ...setup.credentials?.(), ...fields }),
    });
  async function getTokens(fields: object): ReturnType<Browser['fetch']> {
    const reply = await postForm('/oauth/token', fields);
    if (reply.status === 200) Object.assign(client, { token: reply.body.access_token, tokens: reply.body });
    return reply;
  }
  const request = {
    client_id,
    redirect_uri: redirectUri,
    response_type: 'code',
    state: 'the-state',
    code_challenge: hash('sha256', verifier, 'base64url'),
    code_challenge_method: 'S256',
    ...setup.params,
  };
  const client = {
    url,
    id: client_id as string,
    token: undefined as string | undefined,
    tokens: {} as any,
    browser,
    authorizationUrl: `${new URL(url).origin}/oauth/authorize?${defined(request)}`,
    redeem: (answer: URL, changes: object = {}) =>
      getTokens({
        grant_type: 'authorization_code',
        code: answer.searchParams.get('code'),
        redirect_uri: redirectUri,
        code_verifier: verifier,
        resource: setup.params?.resource,
        ...changes,
      }),
    refresh: (refresh_token?: string, changes: object = {}): ReturnType<Browser['fetch']> =>
      getTokens({
        grant_type: 'refresh_token',
        refresh_token: refresh_token ?? client.tokens.refresh_token,
        ...changes,
      }),
    revoke: (token: string) => postForm('/oauth/revoke', { token }),
  };
  return client;
}

export async function signIn(url: string, setup: ClientSetup = {}) {
  const client = await newClient(url, setup);
  const { status, text } = await client.redeem(await client.browser.approve(client.authorizationUrl));
  if (status !== 200) throw new Error(text);
  return client;
}
