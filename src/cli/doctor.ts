import { proxyFor } from '../adapters/gitlab/connections.js';
import { HttpGitLab } from '../adapters/gitlab/http-gitlab.js';
import { SystemClock } from '../adapters/clock/system-clock.js';
import { ownCaller } from '../adapters/login/own-caller.js';
import type { Config } from '../config/options.js';
import { type Caller, tokenCaller } from '../core/common/caller.js';
import { GitLabError, hasStatus, messageOf } from '../core/common/errors.js';
import { GitLabApi } from '../core/gitlab/api.js';
import { type Edition, meets, OLDEST_VERSION } from '../core/gitlab/edition.js';
import { type ApiPath, path } from '../core/gitlab/path.js';
import { gitlabFor } from '../core/gitlab/renewing-gitlab.js';
import { apiAccessOf } from '../core/policy/token-scopes.js';
import type { GitLab } from '../core/ports/gitlab.js';
import { CHECK_LIMIT_MS, type CheckResult, NOT_CHECKED } from './check-result.js';
import { checkNetwork, EXPIRY_NOTICE_MS, NETWORK_CHECKS } from './doctor-network.js';
import { printLine } from './print-line.js';

const CHECKS = ['url', 'proxy', 'tls', ...NETWORK_CHECKS, 'token', 'scopes', 'version'] as const;
type Check = (typeof CHECKS)[number];
type CheckResults = Partial<Record<Check, CheckResult>>;

interface TokenInfo {
  scopes?: string[];
  expires_at?: string | null;
}

/** Prints a line for each check, and gives the exit code. It only reads, but may refresh a login. */
export async function doctor(config: Config): Promise<number> {
  const gitlab = new HttpGitLab(config, new SystemClock());
  const connection = await checkConnection(config, gitlab);
  const isGitLab = connection.url?.[0] === 'ok';
  const isBroker = config.authMode === 'oauth' && config.transport === 'http';
  const oauth =
    isBroker && (await (await import('./doctor-oauth.js')).checkOAuth(config, isGitLab ? gitlab : undefined));
  const results: Record<string, CheckResult> = {
    ...connection,
    ...(isGitLab && (await checkAccess(config, gitlab))),
    ...oauth,
  };
  for (const check of [...CHECKS, ...Object.keys(oauth || {})]) {
    if (!results[check] && NETWORK_CHECKS.some((optional) => optional === check)) continue;
    const [verdict, text] = results[check] ?? NOT_CHECKED;
    printLine(`${verdict.padEnd(4)}  ${check.padEnd(7)}  ${text}`);
  }
  return Object.values(results).some(([verdict]) => verdict === 'FAIL') ? 1 : 0;
}

function ask<Entity extends object>(gitlab: GitLab, route: ApiPath, caller = tokenCaller('')): Promise<Entity> {
  const access = { token: caller.token, signal: AbortSignal.timeout(CHECK_LIMIT_MS) };
  return new GitLabApi(gitlabFor(caller, gitlab), access, { retry: false }).get<Entity>(route);
}

/** Asks without the token, which should not go to an address that turns out not to be GitLab. */
async function checkConnection(config: Config, gitlab: GitLab): Promise<CheckResults> {
  const url = new URL(config.gitlabUrl);
  const notGitLab = `${config.gitlabUrl} does not answer as GitLab does. Set GITLAB_URL to the instance's address, with its sub-path if it has one.`;
  try {
    if (!(await ask<Edition>(gitlab, path`/version`)).version) return { url: ['FAIL', notGitLab] };
  } catch (error) {
    if (hasStatus(error, 404)) return { url: ['FAIL', notGitLab] };
    if (hasStatus(error, 401, 403) && error.fault.culprit)
      return {
        url: ['FAIL', `${config.gitlabUrl} answers ${error.fault.status}, and not as GitLab does.`],
        ...(await checkNetwork(config, error)),
      };
    if (!hasStatus(error, 401)) return { [culpritOf(error)]: failure(error), ...(await checkNetwork(config, error)) };
  }
  const proxy = proxyFor(url);
  return {
    url: ['ok', `${config.gitlabUrl} answers.`],
    proxy: ['ok', proxy ? `Through ${proxy.host}.` : 'None is used.'],
    tls: checkTrust(url, config),
    ...(await checkNetwork(config)),
  };
}

function culpritOf(error: unknown): Check {
  if (hasStatus(error, 407)) return 'proxy';
  const culprit = error instanceof GitLabError ? error.fault.culprit : undefined;
  return culprit && culprit !== 'gateway' ? culprit : 'url';
}

function checkTrust(url: URL, { skipTlsVerify, caFile }: Config): CheckResult {
  if (url.protocol === 'http:') return ['warn', 'Tokens travel unencrypted. Use https:// in GITLAB_URL.'];
  if (skipTlsVerify) return ['warn', 'The certificate is not checked. Replace --skip-tls-verify with --ca-file.'];
  return ['ok', `The certificate is trusted${caFile ? `, with ${caFile}` : ''}.`];
}

async function checkAccess(config: Config, gitlab: GitLab): Promise<CheckResults> {
  const { gitlabUrl } = config;
  const create = `Create one with the api scope at ${gitlabUrl}/-/user_settings/personal_access_tokens, and set GITLAB_TOKEN.`;
  let caller: Caller | undefined;
  try {
    caller = await callerOf(config, gitlab);
  } catch (error) {
    return { token: failure(error) };
  }
  if (!caller) {
    return config.transport === 'http'
      ? { token: ['skip', 'Over HTTP each caller has its own. Set GITLAB_TOKEN to check one.'] }
      : { token: ['FAIL', `No token is set. ${create} Or run gitlab-mcp login.`] };
  }
  const by = caller.source ? `, by ${config.tokenCommand ? '--token-command' : 'gitlab-mcp login'}` : '';
  let user: string;
  try {
    user = `@${(await ask<{ username?: string }>(gitlab, path`/user`, caller)).username ?? 'unknown'}${by}`;
  } catch (error) {
    if (hasStatus(error, 400, 401, 403, 302) && (await worksInPrivateToken(config, caller)))
      return { token: ['FAIL', 'The token gets through only in PRIVATE-TOKEN. Set --token-header=private-token.'] };
    if (hasStatus(error, 401) && config.tokenHeader === 'private-token')
      return {
        token: [
          'FAIL',
          `The token is wrong, expired or revoked, or is an OAuth token, which PRIVATE-TOKEN cannot carry. ${create}`,
        ],
      };
    if (hasStatus(error, 401)) return { token: ['FAIL', `The token is wrong, expired or revoked. ${create}`] };
    return { token: failure(error) };
  }
  // An OAuth token cannot use that route.
  const self = await ask<TokenInfo>(gitlab, path`/personal_access_tokens/self`, caller).catch((): TokenInfo => ({}));
  const expiry = self.expires_at;
  const expiresSoon = Date.parse(expiry ?? '') - Date.now() < EXPIRY_NOTICE_MS;
  return {
    token: expiresSoon
      ? ['warn', `Signed in as ${user}, but the token expires on ${expiry}. ${create}`]
      : ['ok', `Signed in as ${user}.`],
    scopes: checkScopes(caller.scopes ?? self.scopes, config, create),
    version: await ask<Edition>(gitlab, path`/version`, caller).then(checkVersion, (error): CheckResult => [
      'warn',
      failure(error)[1],
    ]),
  };
}

async function callerOf(config: Config, gitlab: GitLab): Promise<Caller | undefined> {
  if (config.token) return tokenCaller(config.token);
  const caller = config.transport === 'stdio' ? await ownCaller(config, gitlab, new SystemClock()) : undefined;
  // Here, since a password manager may take longer than a request is given.
  await caller?.source?.current();
  return caller;
}

/** A gateway may drop Authorization, or take it for its own. */
async function worksInPrivateToken(config: Config, { token }: Caller): Promise<boolean> {
  if (config.tokenHeader === 'private-token') return false;
  const gitlab = new HttpGitLab({ ...config, tokenHeader: 'private-token' }, new SystemClock());
  return ask(gitlab, path`/user`, tokenCaller(token)).then(
    () => true,
    () => false,
  );
}

function checkScopes(scopes: unknown, { readOnly }: Config, create: string): CheckResult {
  switch (apiAccessOf(scopes)) {
    case 'write':
      return ['ok', 'api: reads and writes.'];
    case 'read':
      return readOnly ? ['ok', 'read_api: reads.'] : ['warn', `read_api: no action can write. ${create}`];
    case 'none':
      return ['FAIL', `The token has neither api nor read_api. ${create}`];
    case 'unknown':
      return ['warn', "GitLab does not tell this token's scopes. Check that it has api, or read_api to only read."];
  }
}

function checkVersion(reply: Edition): CheckResult {
  const version = reply.version ?? 'of unknown version';
  return meets(reply, { version: OLDEST_VERSION })
    ? ['ok', `GitLab ${version}.`]
    : ['warn', `GitLab ${version} is not supported. Upgrade to ${OLDEST_VERSION} or later.`];
}

function failure(error: unknown): CheckResult {
  const isTimeout = error instanceof DOMException && error.name === 'TimeoutError';
  const silence = `No answer in ${CHECK_LIMIT_MS / 1000} s. Check GITLAB_URL, the network, and whether HTTPS_PROXY is needed.`;
  return ['FAIL', isTimeout ? silence : messageOf(error)];
}
