import type { Instance } from './instance.js';
import { oauthReply } from './oauth.js';
import { projectOf } from './lookup.js';
import type { Reply } from './reply.js';
import type { LoggedRequest } from './request.js';
import { badParameter, found, lacks, Refusal, refuse, route, type ServedRoute } from './route.js';
import { routes } from './routes/index.js';
import { advanceRuns } from './runs.js';
import type { State, Token } from './state.js';
import { advanceTimed } from './timed-runs.js';

const NO_ROUTE: Reply = { status: 404, json: { error: '404 Not Found' } };
const NO_PAGE: Reply = { status: 404, html: '<!DOCTYPE html><title>Not Found</title><h1>404: Page not found</h1>' };

const GRAPHQL = '/api/graphql';

const graphqlRoute = (demo: boolean): ServedRoute =>
  route(`POST ${GRAPHQL}`, 'query* variables', async (call) => {
    const { graphqlReply } = await import('./graphql/index.js');
    return graphqlReply(call, demo);
  });

/** GitLab's own answer to a request. */
export async function dispatch(instance: Instance, request: LoggedRequest, file?: string): Promise<Reply> {
  try {
    const reply = await (request.api || request.path === GRAPHQL ? apiReply : oauthReply)(instance, request, file);
    if (!reply && instance.demo) lacks(`${request.method} ${request.path}`);
    return reply ?? (request.api ? NO_ROUTE : NO_PAGE);
  } catch (error) {
    if (error instanceof Refusal) return error.reply;
    throw error;
  }
}

async function apiReply(
  { state, url, demo }: Instance,
  request: LoggedRequest,
  file?: string,
): Promise<Reply | undefined> {
  const served = request.api ? routes : [graphqlRoute(demo)];
  const route = served.find(({ method, path }) => method === request.method && path.test(request.path));
  if (!route) return undefined;
  const token = authorize(state, request);
  const user = found(state.users.find(({ id }) => id === token.user_id));
  const match = route.path.exec(request.path);
  const segments = Object.entries({ ...match?.groups, rest: match?.at(-1) ?? '' });
  const at = Object.fromEntries(segments.map(([name, value]) => [name, decodeURIComponent(value)]));
  const params = checkedParams(route, request, demo);
  if (request.method === 'GET') advanceRuns(state);
  const call = { request, at, params, file, user, token, state, url };
  if (/^\/projects\/[^/]+\/(pipelines|jobs)\b/.test(request.path)) advanceTimed(state, projectOf(call));
  return route.handle(call);
}

function authorize(state: State, { method, path, headers }: LoggedRequest): Token {
  const secret = headers['private-token'] ?? /^Bearer (.+)$/.exec(headers.authorization ?? '')?.[1];
  const token =
    state.tokens.find((each) => each.token === secret && each.expires_in !== 0) ?? refuse(401, '401 Unauthorized');
  // A token of any scope may describe itself.
  if (path === '/personal_access_tokens/self') return token;
  const enough =
    method === 'GET' || method === 'HEAD' || ['/markdown', GRAPHQL].includes(path) ? ['api', 'read_api'] : ['api'];
  if (token.scopes.some((scope) => enough.includes(scope))) return token;
  const error_description = 'The request requires higher privileges than provided by the access token.';
  throw new Refusal({ status: 403, json: { error: 'insufficient_scope', error_description, scope: enough.join(' ') } });
}

/** GitLab ignores a parameter that it does not know. We refuse it, so that a misspelt one cannot pass a test. */
function checkedParams(route: ServedRoute, { query, body }: LoggedRequest, demo: boolean): Record<string, unknown> {
  const given = Object.entries({ ...query, ...(body as object) });
  const params = Object.fromEntries<unknown>(given.map(([name, value]) => [name.replace(/\[\]$/, ''), value]));
  const missing = route.params.filter((name) => name.endsWith('*') && params[name.slice(0, -1)] == null);
  const unknown = Object.keys(params).filter((name) => !route.params.some((p) => p === name || p === `${name}*`));
  if (demo && unknown.length > 0) lacks(`the parameter ${unknown.join(' or ')} here`);
  const faults = [...missing.map((n) => `${n.slice(0, -1)} is missing`), ...unknown.map((n) => `${n} is unknown`)];
  return faults.length > 0 ? badParameter(faults.join(', ')) : params;
}
