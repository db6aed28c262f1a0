// The checks of `doctor` for `--auth-mode=oauth`.
import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { json } from 'node:stream/consumers';
import { GitLabApplication, problemIn } from '../adapters/auth/oauth/gitlab-application.js';
import { ProtectedResource } from '../adapters/auth/oauth/protected-resource.js';
import { SystemClock } from '../adapters/clock/system-clock.js';
import { Connections } from '../adapters/gitlab/connections.js';
import { refusalIn } from '../adapters/gitlab/oauth-configuration.js';
import type { Config } from '../config/options.js';
import { messageOf } from '../core/common/errors.js';
import { valueAt } from '../core/common/json.js';
import type { GitLab } from '../core/ports/gitlab.js';
import { CHECK_LIMIT_MS, type CheckResult, NOT_CHECKED } from './check-result.js';

/** `gitlab` is left out unless it has answered as GitLab does, since it gets the application's secret. */
export async function checkOAuth(config: Config, gitlab: GitLab | undefined): Promise<Record<string, CheckResult>> {
  const resource = new ProtectedResource(config);
  return {
    app: gitlab ? await checkApplication(config, resource, gitlab) : NOT_CHECKED,
    public: await checkPublicUrl(config, resource),
    store: await checkStore(config),
  };
}

/** GitLab judges the application before the code, so a made-up code shows whether it knows the application. */
async function checkApplication(config: Config, { scopes }: ProtectedResource, gitlab: GitLab): Promise<CheckResult> {
  const application = new GitLabApplication(config, gitlab, new SystemClock());
  const tryOut = (each: GitLabApplication): Promise<unknown> =>
    each.redeem('doctor', 'doctor'.repeat(8)).catch((error: unknown) => error);
  const error = await tryOut(application);
  if (refusalIn(error) !== 'invalid_grant') return ['FAIL', problemIn(error)];
  const withoutSecret = new GitLabApplication({ ...config, oauthClientSecret: undefined }, gitlab, new SystemClock());
  if (refusalIn(await tryOut(withoutSecret)) === 'invalid_grant')
    return ['warn', 'GitLab takes the application without its secret. Tick Confidential in its settings.'];
  const unseen = `the redirect URI ${application.redirectUri} and the scopes ${scopes.join(' and ')}`;
  return ['ok', `GitLab takes the id and the secret. It does not show the rest: the application needs ${unseen}.`];
}

async function checkPublicUrl(
  { caFile }: Config,
  { url, issuer, metadataPath }: ProtectedResource,
): Promise<CheckResult> {
  const connections = new Connections({ caFile });
  const get = async (path: string): Promise<unknown> => {
    const connector = await connections.connectorFor(new URL(issuer));
    const request = connector.start({ path, signal: AbortSignal.timeout(CHECK_LIMIT_MS) }, true);
    const [response] = (await once(request.on('error', () => {}).end(), 'response')) as [IncomingMessage];
    return json(response).catch(() => undefined);
  };
  try {
    for (const [path, field, expected] of [
      [metadataPath, 'resource', url],
      ['/.well-known/oauth-authorization-server', 'issuer', issuer],
    ] as const) {
      if (valueAt(await get(path), field) === expected) continue;
      const advice = 'Have the proxy pass on /.well-known/ and /oauth/, and give the server this --public-url.';
      return ['FAIL', `${issuer}${path} is not this server's metadata. ${advice}`];
    }
    return ['ok', `${issuer} serves the metadata.`];
  } catch (error) {
    return ['warn', `${issuer} cannot be reached from here (${messageOf(error)}). Check again once the server runs.`];
  } finally {
    await connections.close();
  }
}

async function checkStore(config: Config): Promise<CheckResult> {
  if (!config.redisUrl) return ['ok', 'In memory: run one process. Users sign in again after a restart.'];
  const { RedisConnection } = await import('../adapters/cluster/redis/redis-connection.js');
  let problem: unknown;
  const redis = new RedisConnection(config.redisUrl, config, {
    write: (_level, _message, fields) => (problem ??= fields?.error),
  });
  await redis.attempted;
  const info = await redis.run((commands) => commands.info()).catch(() => undefined);
  const wasUp = redis.isUp;
  redis.onApplicationShutdown();
  if (!wasUp) return ['FAIL', `Nobody can sign in without Redis: ${String(problem)}`];
  if (info === undefined) return ['warn', 'Redis does not show its settings. It needs appendonly yes and noeviction.'];
  if (!/^aof_enabled:1/m.test(info))
    return ['warn', 'A restart of Redis would lose sign-ins. Set appendonly yes and appendfsync always.'];
  if (!/^maxmemory_policy:noeviction/m.test(info))
    return ['warn', 'A full Redis would drop sign-ins. Set maxmemory-policy noeviction.'];
  return ['ok', 'Redis keeps the sign-ins.'];
}
