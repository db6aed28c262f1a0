// GitLab as an authorization server, for public clients with PKCE. The user `demo` approves whatever is asked.
import { createHash, randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import type { Instance } from './instance.js';
import type { Reply } from './reply.js';
import type { LoggedRequest } from './request.js';
import type { Grant, State } from './state.js';

const TOKEN_LIFE_SECONDS = 7200;

const secret = (): string => randomBytes(32).toString('hex');
const fault = (status: number, error: string): Reply => ({ status, json: { error } });

/** The routes outside `/api/v4`; `undefined` for any other request. `file` holds a posted form. */
export async function oauthReply(
  { state, url }: Instance,
  request: LoggedRequest,
  file?: string,
): Promise<Reply | undefined> {
  switch (`${request.method} ${request.path}`) {
    case 'GET /.well-known/oauth-authorization-server':
      return { json: discovery(url) };
    case 'GET /oauth/authorize':
      return authorize(state, request.query as Record<string, string>);
    case 'POST /oauth/token':
      return exchange(state, new URLSearchParams(file && (await readFile(file, 'utf8'))));
    case 'GET /oauth/token/info':
      return tokenInfo(state, request);
  }
  return undefined;
}

const discovery = (url: string): object => ({
  issuer: url,
  authorization_endpoint: `${url}/oauth/authorize`,
  token_endpoint: `${url}/oauth/token`,
  scopes_supported: ['api', 'read_api', 'read_user', 'read_repository', 'write_repository', 'sudo', 'openid'],
  response_types_supported: ['code'],
  grant_types_supported: ['authorization_code', 'refresh_token'],
  code_challenge_methods_supported: ['S256'],
});

function authorize(state: State, query: Record<string, string | undefined>): Reply {
  const { client_id, redirect_uri, scope = '', code_challenge: challenge } = query;
  const application = state.oauth.applications.find(({ uid }) => uid === client_id);
  if (!application) return fault(401, 'invalid_client');
  if (redirect_uri !== application.redirect_uri) return fault(400, 'invalid_redirect_uri');
  if (!challenge || query.code_challenge_method !== 'S256') return fault(400, 'invalid_request');
  const scopes = scope.split(' ');
  if (!scopes.every((each) => application.scopes.includes(each))) return fault(400, 'invalid_scope');

  const code = secret();
  state.oauth.codes.set(code, { application: application.uid, user_id: 1, scopes, challenge });
  const back = new URLSearchParams({ code, ...(query.state && { state: query.state }) });
  return { status: 302, headers: { location: `${redirect_uri}?${back.toString()}` } };
}

function exchange(state: State, form: URLSearchParams): Reply {
  const grant = form.get('grant_type') === 'refresh_token' ? spendRefreshToken(state, form) : spendCode(state, form);
  if (grant?.application !== form.get('client_id')) return fault(400, 'invalid_grant');
  const { application, user_id, scopes } = grant;
  const [token, refresh_token] = [secret(), secret()];
  const expires_in = TOKEN_LIFE_SECONDS;
  state.tokens.push({ id: ++state.lastId, token, user_id, scopes, application, refresh_token, expires_in });
  return { json: { access_token: token, token_type: 'Bearer', expires_in, refresh_token, scope: scopes.join(' ') } };
}

function spendCode({ oauth }: State, form: URLSearchParams): Grant | undefined {
  const code = form.get('code') ?? '';
  const grant = oauth.codes.get(code);
  oauth.codes.delete(code);
  const proof = createHash('sha256').update(form.get('code_verifier') ?? '');
  return grant?.challenge === proof.digest('base64url') ? grant : undefined;
}

/** A refresh ends the old access token too. */
function spendRefreshToken({ tokens }: State, form: URLSearchParams): Grant | undefined {
  const index = tokens.findIndex(({ refresh_token }) => refresh_token === form.get('refresh_token'));
  return index < 0 ? undefined : tokens.splice(index, 1)[0];
}

function tokenInfo({ tokens }: State, { headers }: LoggedRequest): Reply {
  const token = tokens.find((each) => each.application && headers.authorization === `Bearer ${each.token}`);
  if (!token || token.expires_in === 0) return fault(401, 'invalid_token');
  const { user_id, scopes, application, expires_in = null } = token;
  return { json: { resource_owner_id: user_id, scope: scopes, expires_in, application: { uid: application } } };
}
