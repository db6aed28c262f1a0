import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Command } from 'commander';
import { type Plan, planOf } from '../run/plan.js';
import type { Server } from '../server/server.js';
import { loadSessions } from '../session/load.js';
import { type Mode, MODE_NAMES, MODES, type Surface, SURFACES } from '../session/modes.js';
import { BUNDLED_SESSIONS, OWN_SERVER } from './installed.js';
import { type JudgingFlags, judgingOf, runAndReport, someOf, withJudging } from './options.js';
import { parseLaunch, type ServerFlags, serversOf, withGitLabPort, withLaunch, withUpstreamPort } from './servers.js';

interface ReplayFlags extends JudgingFlags, ServerFlags {
  mode?: Mode[];
  surface?: Surface[];
}

export const UPDATE_HELP = 'rewrite what failed sessions expect, and show the difference';

function ownServer(mode: Mode, { gitlabPort, filesDir }: ReplayFlags): Server {
  const address = mode === 'stdio' ? [] : ['--http-addr=127.0.0.1:0'];
  const argv = [process.execPath, OWN_SERVER, ...MODES[mode].flags, ...address];
  return { mode, target: { argv }, headers: {}, upstreams: [], gitlabPort, filesDir };
}

/** A name that is no file here may be that of a bundled session. */
function sessionPath(name: string): string {
  const bundled = join(BUNDLED_SESSIONS, `${name}.yaml`);
  return !existsSync(name) && existsSync(bundled) ? bundled : name;
}

function givenServers(flags: ReplayFlags): Server[] {
  const [mode, ...others] = flags.mode ?? [];
  const httpMode = others.length === 0 && mode !== 'stdio' ? mode : undefined;
  if (flags.url && flags.mode && !httpMode) throw new Error('with --url, --mode names its one HTTP mode');
  // The name of a launch command is its mode here, so a misspelt one must not pass for a mere name.
  const names = (flags.launch ?? []).map((line) => parseLaunch(line).name);
  const odd = names.find((name) => name && !(name in MODES));
  if (odd) throw new Error(`--launch: ${odd} is no mode. Expected one of ${MODE_NAMES.join(', ')}.`);
  return serversOf(flags, httpMode);
}

function planFor(paths: string[], flags: ReplayFlags): Plan {
  if (flags.update && paths.length === 0) throw new Error('name the sessions to update');
  const sessions = loadSessions(paths.length > 0 ? paths.map(sessionPath) : [BUNDLED_SESSIONS]);
  const given = givenServers(flags);
  const own = given.length === 0;
  const all = own ? MODE_NAMES.map((mode) => ownServer(mode, flags)) : given;
  const servers = all.filter(({ mode }) => flags.mode?.includes(mode) ?? true);
  const missing = flags.mode?.find((mode) => !servers.some((server) => server.mode === mode));
  if (missing) throw new Error(`no server for the mode ${missing}; add --launch "${missing}=COMMAND"`);
  const surfaces = flags.surface ?? (own ? [...SURFACES] : undefined);
  return planOf({
    ...judgingOf(flags),
    servers,
    sessions,
    surfaces,
    ownServer: own,
    defaultSessions: paths.length === 0,
  });
}

export function replayCommand(command: Command, finish: (code: number) => void): void {
  command
    .description("play sessions, and assert the exact frames, questions, results and upstreams' requests")
    .usage('[sessions...] [options] [--url <url> | -- <command> [args...]]')
    .argument('[sessions...]', 'files, folders, or names of bundled sessions (default: all the bundled ones)')
    .option('--update', UPDATE_HELP)
    .option('--mode <list>', `of ${MODE_NAMES.join(', ')}`, someOf(MODE_NAMES))
    .option('--surface <list>', `of ${SURFACES.join(', ')}`, someOf(SURFACES));
  withUpstreamPort(withGitLabPort(withLaunch(command))).option(
    '--files-dir <folder>',
    'with --url: a folder that the server may read and write',
  );
  withJudging(command, 20).action(async (paths: string[], flags: ReplayFlags) => {
    const plan = planFor(paths, flags);
    const { sessions, servers, revisions, surfaces } = plan;
    console.log(
      `Replaying ${sessions.length} × ${servers.length * revisions.length * surfaces.length} (sessions × cells)`,
    );
    finish(await runAndReport('replay', plan, flags));
  });
}
