// What every section shares: a temporary folder, the stand-in GitLab in its own process, and the peer.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { ServerProcess } from '../conformance/wire/process.js';

const PEER = { name: '@zereight/mcp-gitlab', version: '3.5.3' };

export interface Lab {
  readonly folder: string;
  readonly gitlab: { url: string; token: string };
  /** Installs the peer when first asked. */
  peerEntry(): string;
  /** How many rounds to run of the `usual` number. */
  rounds(usual: number): number;
  /** Runs Node in the folder, with none of the user's settings, tokens or proxies. */
  node(args: string[], env?: NodeJS.ProcessEnv): ServerProcess;
}

export const helperScript = (name: string): string => join(import.meta.dirname, 'processes', `${name}.js`);
export const executable = (name: string): string => join(import.meta.dirname, '../../dist', `${name}.js`);

export async function firstLine<Value>({ child, ended }: ServerProcess): Promise<Value> {
  const first = await Promise.race([once(createInterface(child.stdout), 'line'), ended]);
  if (typeof first === 'string') throw new Error(first);
  return JSON.parse(first[0] as string) as Value;
}

export async function openLab({ quick, peer }: { quick: boolean; peer?: string }): Promise<Lab> {
  const folder = mkdtempSync(join(tmpdir(), 'gitlab-mcp-bench-'));
  const peerFolder = resolve(peer ?? join(folder, 'peer'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  process.chdir(folder);

  const unset = Object.fromEntries(Object.keys(process.env).map((name) => [name, undefined]));
  const node: Lab['node'] = (args, env) =>
    new ServerProcess({ argv: [process.execPath, ...args], env: { ...unset, HOME: folder, TMPDIR: folder, ...env } });
  return {
    folder,
    node,
    gitlab: await firstLine(node([helperScript('gitlab')])),
    peerEntry: () => installedPeer(peerFolder),
    rounds: (usual) => (quick ? Math.ceil(usual / 5) : usual),
  };
}

function installedPeer(folder: string): string {
  const entry = join(folder, 'node_modules', PEER.name, 'build/index.js');
  if (!existsSync(entry)) {
    mkdirSync(folder, { recursive: true });
    const flags = ['--prefix', folder, '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];
    execFileSync('npm', ['install', ...flags, `${PEER.name}@${PEER.version}`], { stdio: ['ignore', 'ignore', 2] });
  }
  return entry;
}
