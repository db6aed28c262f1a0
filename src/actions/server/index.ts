import { type Call, defineAction, GitLabError, type JsonObject, path } from '../../core/action/index.js';
import type { User } from '../entities/user.js';

/** A failure is the answer here, and no error. */
async function orFault<Value>(read: Promise<Value>): Promise<{ value?: Value; fault?: string }> {
  try {
    return { value: await read };
  } catch (error) {
    if (error instanceof GitLabError) return { fault: error.message };
    throw error;
  }
}

async function checkConnection(_input: unknown, call: Call): Promise<JsonObject> {
  const gitlab = call.gitlab.singleAttempt(call.signal);
  const start = call.clock.now();
  const [metadata, user] = await Promise.all([
    orFault(gitlab.get(path`/metadata`)),
    orFault(gitlab.get<User>(path`/user`)),
  ]);
  const fault = user.fault ?? metadata.fault;
  const troubled = (user.value ?? metadata.value) ? 'degraded' : 'unhealthy';
  return {
    status: fault ? troubled : 'healthy',
    gitlab_url: call.settings.gitlabUrl,
    gitlab_version: metadata.value?.version,
    enterprise: metadata.value?.enterprise,
    username: user.value?.username,
    response_time_ms: Math.round(call.clock.now() - start),
    error: fault,
  };
}

const check = { kind: 'read', reach: 'open', run: checkConnection } as const;

export default [
  defineAction({
    id: 'server.status',
    description: "Check this server's connection to GitLab: its address and version, and whether the token works.",
    keywords: 'mcp connected reachable ping diagnose',
    ...check,
  }),
  defineAction({
    id: 'server.health_check',
    description: 'Check that GitLab is up. The same as server.status.',
    keywords: 'down outage alive reachable',
    ...check,
  }),
];
