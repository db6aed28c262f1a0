// GitLab as an authorization server. The user who is signed in approves whatever is asked, as for a trusted application.
import { createHash, randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { answerDevice, authorizeDevice, DEVICE_GRANT, spendDeviceCode } from './device-flow.js';
import type { Instance } from './instance.js';
import type { Reply } from './reply.js';
import type { LoggedRequest } from './request.js';
import type { Application, Grant, State } from './state.js';

const TOKEN_LIFE_SECONDS = 7200;

const secret = (): string => randomBytes(32).toString('hex');
const fault = (status: number, error: string): Reply => ({ status, json: { error } });
const errorPage = (text: string): Reply => ({ status: 400, html: `<h1>An error has occurred</h1><p>${text}</p>` });

/** The routes outside `/api/v4`; `undefined` for any other request. `file` holds a posted form. */
export async function oauthReply(
  instance: Instance,
  request: LoggedRequest,
  file?: string,
): Promise<Reply | undefined> {
  const { state, url } = instance;
  const form = async (): Promise<URLSearchParams> => new URLSearchParams(file && (await readFile(file, 'utf8')));
  switch (`${request.method} ${request.path}`) {
    case 'GET /.well-known/oauth-authorization-server':
      return { json: discovery(url) };
    case 'GET /oauth/authorize':
      return authorize(state, request.query as Record<string, string>);
    case 'POST /oauth/authorize_device':
      return form().then((given) => authorizeDevice(instance, given, applicationOf(state, given)));
    case 'GET /oauth/device':
      return answerDevice(state, request.query);
    case 'POST /oauth/token':
      return exchange(state, await form());
    case 'POST /oauth/revoke':
      return revoke(state, await form());
    case 'GET /oauth/token/info':
      return tokenInfo(state, request);
  }
  return undefined;
}

const discovery = (url: string): object => ({
  issuer: url,
  authorization_endpoint: `${url}/oauth/authorize`,
  token_endpoint: `${url}/oauth/token`,
  revocation_endpoint: `${url}/oauth/revoke`,
  scopes_supported: ['api', 'read_api', 'read_user', 'read_repository', 'write_repository', 'sudo', 'openid'],
  response_types_supported: ['code'],
  grant_types_supported: ['authorization_code', 'refresh_token'],
  code_challenge_methods_supported: ['S256'],
});

function authorize({ oauth }: State, query: Record<string, string | undefined>): Reply {
  const { client_id, redirect_uri = '', scope = '', code_challenge: challenge } = query;
  const application = oauth.applications.find(({ uid }) => uid === client_id);
  if (!application) return errorPage('Client authentication failed due to unknown client.');
  // A loopback address may have any port.
  if (redirect_uri.replace(/^(http:\/\/127\.0\.0\.1):\d+/, '$1') !== application.redirect_uri)
    return errorPage('The redirect URI included is not valid.');
  // GitLab leaves PKCE to the client. We insist, so that a client without it cannot pass a test.
  if (!challenge || query.code_challenge_method !== 'S256') return errorPage('The code challenge is missing.');
  const scopes = scope.split(' ');
  if (!scopes.every((each) => application.scopes.includes(each))) return errorPage('The requested scope is invalid.');

  const code = secret();
  oauth.codes.set(code, { application: application.uid, user_id: oauth.user_id, scopes, challenge, redirect_uri });
  const back = new URLSearchParams({ code, ...(query.state && { state: query.state }) });
  return { status: 302, headers: { location: `${redirect_uri}?${back.toString()}` } };
}

/** Only a confidential application needs its secret. */
function applicationOf({ oauth }: State, form: URLSearchParams): Application | undefined {
  const named = oauth.applications.find(({ uid }) => uid === form.get('client_id'));
  return (form.get('client_secret') ?? undefined) === named?.secret ? named : undefined;
}

function exchange(state: State, form: URLSearchParams): Reply {
  const application = applicationOf(state, form)?.uid;
  if (!application) return fault(401, 'invalid_client');
  const type = form.get('grant_type');
  const spend = type === DEVICE_GRANT ? spendDeviceCode : type === 'refresh_token' ? spendRefreshToken : spendCode;
  const grant = spend(state, form, application);
  if (typeof grant !== 'object') return fault(400, grant ?? 'invalid_grant');
  const { user_id, scopes } = grant;
  const [token, refresh_token] = [secret(), secret()];
  const expires_in = TOKEN_LIFE_SECONDS;
  state.tokens.push({ id: ++state.lastId, token, user_id, scopes, application, refresh_token, expires_in });
  return { json: { access_token: token, token_type: 'Bearer', expires_in, refresh_token, scope: scopes.join(' ') } };
}

function spendCode({ oauth }: State, form: URLSearchParams, application: string): Grant | undefined {
  const code = form.get('code') ?? '';
  const grant = oauth.codes.get(code);
  if (grant?.application !== application || grant.redirect_uri !== form.get('redirect_uri')) return undefined;
  const proof = createHash('sha256').update(form.get('code_verifier') ?? '');
  if (grant.challenge !== proof.digest('base64url')) return undefined;
  oauth.codes.delete(code);
  return grant;
}

/** A refresh ends the old access token too. */
function spendRefreshToken({ tokens }: State, form: URLSearchParams, application: string): Grant | undefined {
  const given = form.get('refresh_token');
  const index = tokens.findIndex((each) => each.refresh_token === given && each.application === application);
  return index < 0 ? undefined : tokens.splice(index, 1)[0];
}

/** Either token of a pair ends both. An unknown token is no error. */
function revoke(state: State, form: URLSearchParams): Reply {
  const given = form.get('token');
  const index = state.tokens.findIndex((each) => each.application && [each.token, each.refresh_token].includes(given!));
  if (index < 0) return { json: {} };
  if (state.tokens[index]!.application !== applicationOf(state, form)?.uid) return fault(403, 'unauthorized_client');
  state.tokens.splice(index, 1);
  return { json: {} };
}

function tokenInfo({ tokens }: State, { headers }: LoggedRequest): Reply {
  const token = tokens.find((each) => each.application && headers.authorization === `Bearer ${each.token}`);
  if (!token || token.expires_in === 0) return fault(401, 'invalid_token');
  const { user_id, scopes, application, expires_in = null } = token;
  return { json: { resource_owner_id: user_id, scope: scopes, expires_in, application: { uid: application } } };
}
