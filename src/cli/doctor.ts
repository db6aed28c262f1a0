import { proxyFor } from '../adapters/gitlab/connections.js';
import { HttpGitLab } from '../adapters/gitlab/http-gitlab.js';
import { SystemClock } from '../adapters/clock/system-clock.js';
import type { Config } from '../config/options.js';
import { GitLabError, hasStatus, messageOf } from '../core/common/errors.js';
import { GitLabApi } from '../core/gitlab/api.js';
import { type Edition, meets, OLDEST_VERSION } from '../core/gitlab/edition.js';
import { type ApiPath, path } from '../core/gitlab/path.js';
import { apiAccessOf } from '../core/policy/token-scopes.js';

const CHECKS = ['url', 'proxy', 'tls', 'token', 'scopes', 'version'] as const;
type Check = (typeof CHECKS)[number];
type CheckResult = readonly [verdict: 'ok' | 'warn' | 'FAIL' | 'skip', text: string];
type CheckResults = Partial<Record<Check, CheckResult>>;
type Ask = <Entity extends object>(route: ApiPath, token: string) => Promise<Entity>;

interface TokenInfo {
  scopes?: string[];
  expires_at?: string | null;
}

const LIMIT_SECONDS = 15;
const EXPIRY_NOTICE_MS = 14 * 24 * 3600_000;

/** Prints a line for each check, and gives the exit code. It only reads. */
export async function doctor(config: Config): Promise<number> {
  const gitlab = new HttpGitLab(config, new SystemClock());
  const ask = <Entity extends object>(route: ApiPath, token: string): Promise<Entity> =>
    new GitLabApi(gitlab, { token, signal: AbortSignal.timeout(LIMIT_SECONDS * 1000) }, { retry: false }).get<Entity>(
      route,
    );
  const connection = await checkConnection(config, ask);
  const findings = { ...connection, ...(connection.url?.[0] === 'ok' && (await checkAccess(config, ask))) };
  for (const check of CHECKS) {
    const [verdict, text] = findings[check] ?? ['skip', 'Not checked.'];
    // GitLab's words must not steer the terminal.
    process.stdout.write(`${verdict.padEnd(4)}  ${check.padEnd(7)}  ${text.replace(/\p{Cc}/gu, ' ')}\n`);
  }
  return Object.values(findings).some(([verdict]) => verdict === 'FAIL') ? 1 : 0;
}

/** Asks without the token, which should not go to an address that turns out not to be GitLab. */
async function checkConnection(config: Config, ask: Ask): Promise<CheckResults> {
  const url = new URL(config.gitlabUrl);
  const notGitLab = `${config.gitlabUrl} does not answer as GitLab does. Set GITLAB_URL to the instance's address, with its sub-path if it has one.`;
  try {
    if (!(await ask<Edition>(path`/version`, '')).version) return { url: ['FAIL', notGitLab] };
  } catch (error) {
    if (hasStatus(error, 404)) return { url: ['FAIL', notGitLab] };
    if (!hasStatus(error, 401)) return { [culpritOf(error)]: failure(error) };
  }
  const proxy = proxyFor(url);
  return {
    url: ['ok', `${config.gitlabUrl} answers.`],
    proxy: ['ok', proxy ? `Through ${proxy.host}.` : 'None is used.'],
    tls: trustIn(url, config),
  };
}

function culpritOf(error: unknown): Check {
  if (hasStatus(error, 407)) return 'proxy';
  return (error instanceof GitLabError && error.fault.culprit) || 'url';
}

function trustIn(url: URL, { skipTlsVerify, caFile }: Config): CheckResult {
  if (url.protocol === 'http:') return ['warn', 'Tokens travel unencrypted. Use https:// in GITLAB_URL.'];
  if (skipTlsVerify) return ['warn', 'The certificate is not checked. Replace --skip-tls-verify with --ca-file.'];
  return ['ok', `The certificate is trusted${caFile ? `, with ${caFile}` : ''}.`];
}

async function checkAccess(config: Config, ask: Ask): Promise<CheckResults> {
  const { token, gitlabUrl } = config;
  const create = `Create one with the api scope at ${gitlabUrl}/-/user_settings/personal_access_tokens, and set GITLAB_TOKEN.`;
  if (!token) {
    return config.transport === 'http'
      ? { token: ['skip', 'Over HTTP each caller sends its own. Set GITLAB_TOKEN to check one.'] }
      : { token: ['FAIL', `No token is set. ${create}`] };
  }
  let user: string;
  try {
    user = `@${(await ask<{ username?: string }>(path`/user`, token)).username ?? 'unknown'}`;
  } catch (error) {
    if (hasStatus(error, 401)) return { token: ['FAIL', `The token is wrong, expired or revoked. ${create}`] };
    return { token: failure(error) };
  }
  // An OAuth token cannot use that route.
  const self = await ask<TokenInfo>(path`/personal_access_tokens/self`, token).catch((): TokenInfo => ({}));
  const expiry = self.expires_at;
  const expiresSoon = Date.parse(expiry ?? '') - Date.now() < EXPIRY_NOTICE_MS;
  return {
    token: expiresSoon
      ? ['warn', `Signed in as ${user}, but the token expires on ${expiry}. ${create}`]
      : ['ok', `Signed in as ${user}.`],
    scopes: scopesFinding(self.scopes, config, create),
    version: await ask<Edition>(path`/version`, token).then(versionFinding, (error): CheckResult => [
      'warn',
      failure(error)[1],
    ]),
  };
}

function scopesFinding(scopes: unknown, { readOnly }: Config, create: string): CheckResult {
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

function versionFinding(reply: Edition): CheckResult {
  const version = reply.version ?? 'of unknown version';
  return meets(reply, { version: OLDEST_VERSION })
    ? ['ok', `GitLab ${version}.`]
    : ['warn', `GitLab ${version} is not supported. Upgrade to ${OLDEST_VERSION} or later.`];
}

function failure(error: unknown): CheckResult {
  const isTimeout = error instanceof DOMException && error.name === 'TimeoutError';
  const silence = `No answer in ${LIMIT_SECONDS} s. Check GITLAB_URL, the network, and whether HTTPS_PROXY is needed.`;
  return ['FAIL', isTimeout ? silence : messageOf(error)];
}
