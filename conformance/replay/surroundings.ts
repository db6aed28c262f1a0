/** What a server finds around it during a replay: stand-ins for its upstreams, and a folder. */
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { type StandIn, startStandIn } from '../../src/stand-in/index.js';
import type { Plan } from '../run/plan.js';
import type { LaunchOptions } from '../server/launch.js';
import { adding, directToLoopback, type Server } from '../server/server.js';

export interface Surroundings {
  gitlab: StandIn;
  /** By the variable that holds each one's URL. */
  upstreams: Record<string, StandIn>;
  /** The folder that the server may read and write. */
  root: string;
}

const roots = new Set<string>();
const remove = (root: string): void => rmSync(root, { recursive: true, force: true });
process.on('exit', () => roots.forEach(remove));

export async function surrounded(
  plan: Plan,
  server: Server,
  use: (around: Surroundings) => Promise<void>,
): Promise<void> {
  const root = realpathSync(mkdtempSync(join(server.filesDir ?? tmpdir(), 'mcp-progress-gate-')));
  const upstreams: Surroundings['upstreams'] = {};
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

export const urlsOf = ({ upstreams }: Surroundings): Record<string, string> =>
  Object.fromEntries(Object.entries(upstreams).map(([variable, { url }]) => [variable, url]));

export function environment(plan: Plan, server: Server, around: Surroundings, surface: string): LaunchOptions {
  const { gitlab, root } = around;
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
    ...adding('GITLAB_MCP_ALLOWED_UPLOAD_DIRS', root, delimiter),
    ...adding('GITLAB_MCP_ALLOWED_DOWNLOAD_DIRS', root, delimiter),
    ...directToLoopback(),
    ...urlsOf(around),
  };
  return { env, unset, surface, timeoutMs: plan.timeoutMs };
}
