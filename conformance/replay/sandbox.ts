/** What a server finds around it during a replay: stand-ins for its upstreams, and a folder. */
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { type StandIn, startStandIn } from '../../src/stand-in/index.js';
import type { Plan } from '../run/plan.js';
import type { LaunchOptions } from '../server/launch.js';
import { directToLoopback, prependToVariable, type Server } from '../server/server.js';

export interface Sandbox {
  gitlab: StandIn;
  /** By the variable that holds each one's URL. */
  upstreams: Record<string, StandIn>;
  /** The folder that the server may read and write. */
  root: string;
}

const roots = new Set<string>();
const remove = (root: string): void => rmSync(root, { recursive: true, force: true });
process.on('exit', () => roots.forEach(remove));

export async function withSandbox(plan: Plan, server: Server, use: (sandbox: Sandbox) => Promise<void>): Promise<void> {
  const root = realpathSync(mkdtempSync(join(server.filesDir ?? tmpdir(), 'mcp-progress-gate-')));
  const upstreams: Sandbox['upstreams'] = {};
  let gitlab: StandIn | undefined;
  roots.add(root);
  try {
    gitlab = await startStandIn({ port: server.gitlabPort });
    for (const name of new Set(plan.sessions.flatMap((session) => Object.keys(session.upstreams ?? {})))) {
      upstreams[name] = await startStandIn({ port: server.upstreams.find(({ variable }) => variable === name)?.port });
    }
    await use({ gitlab, upstreams, root });
  } finally {
    for (const standIn of [gitlab, ...Object.values(upstreams)]) await standIn?.close();
    roots.delete(root);
    remove(root);
  }
}

export const urlsOf = ({ upstreams }: Sandbox): Record<string, string> =>
  Object.fromEntries(Object.entries(upstreams).map(([variable, { url }]) => [variable, url]));

export function launchOptionsFor(plan: Plan, server: Server, sandbox: Sandbox, surface: string): LaunchOptions {
  const { gitlab, root } = sandbox;
  // Our own server starts without the user's settings for it, of which some are in a file in the home folder.
  const unset = Object.keys(process.env).filter((name) => plan.ownServer && /^(GITLAB_|AUTOPILOT$)/.test(name));
  const unscripted = server.upstreams.flatMap(({ variable, url }) =>
    url ? [[variable, url.href.replace(/\/$/, '')] as const] : [],
  );
  const env = {
    ...(plan.ownServer && { HOME: root, USERPROFILE: root }),
    ...Object.fromEntries(unscripted),
    GITLAB_URL: gitlab.url,
    GITLAB_TOKEN: gitlab.token,
    GITLAB_MCP_TOOL_SURFACE: surface,
    GITLAB_MCP_RATE_LIMIT_RPS: '0',
    ...prependToVariable('GITLAB_MCP_ALLOWED_UPLOAD_DIRS', root, delimiter),
    ...prependToVariable('GITLAB_MCP_ALLOWED_DOWNLOAD_DIRS', root, delimiter),
    ...directToLoopback(),
    ...urlsOf(sandbox),
  };
  return { env, unset, surface, timeoutMs: plan.timeoutMs };
}
