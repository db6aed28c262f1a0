// Our own features at their usual size and at ten times it, on both transports. Time should grow at most tenfold.
import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ServerProcess } from '../../conformance/wire/process.js';
import { type Client, MODERN } from '../client.js';
import { SCALES, sizesAt, writeSmallFiles } from '../inputs.js';
import { executable, firstLine, helperScript, type Lab } from '../lab.js';
import { cpuMs, interleaved, median, timed } from '../measure.js';
import { printTable, spread } from '../report.js';
import { type Contender, ours, type Setting, withServer } from '../servers.js';
import { signIn, signInSettings } from '../sign-in.js';
import { type Feature, FEATURES, oneByOne } from './features.js';

/** The medians of one feature, at one scale on one transport. */
interface Cost {
  readonly ms: number;
  readonly cpuMs: number;
}

/** A square would be 100. The margin over 10 is for noise. */
const MAX_GROWTH = 20;

const HEAD = ['Work', 'stdio', 'stdio, 10×', 'HTTP', 'HTTP, 10×', 'Its CPU', 'Growth', `Must: ${MAX_GROWTH}`];

const STDIO: Setting = { revision: MODERN };
const HTTP: Setting = { ...STDIO, http: true };
const SIGNED_IN: Setting = { ...HTTP, tokenFor: async (url) => (await signIn(url)).token! };
const withSignIn: Contender = { ...ours, launch: (lab, port) => ours.launch(lab, port, signInSettings(port!)) };
const SIGNED_IN_CALLS: Feature = ['{n} calls with a sign-in token', 'calls', oneByOne];

export async function scaling(lab: Lab): Promise<void> {
  for (const scale of SCALES) writeSmallFiles(releaseFolder(lab, scale), sizesAt(scale).releaseFiles);
  const stdio = await costsOf(lab, FEATURES, ours, STDIO);
  const http = await costsOf(lab, FEATURES, ours, HTTP);
  const [signedIn] = await costsOf(lab, [SIGNED_IN_CALLS], withSignIn, SIGNED_IN);
  const rows = FEATURES.map((feature, at) => rowOf(feature, stdio[at], http[at]!));
  printTable('Usual and ten-times inputs, in ms', HEAD, [...rows, rowOf(SIGNED_IN_CALLS, undefined, signedIn!)]);
  await gate(lab);
}

const releaseFolder = (lab: Lab, scale: number): string => join(lab.folder, `release-${scale}`);

/** For each feature, its cost at each scale. Each scale has a GitLab and a server of its own. */
async function costsOf(lab: Lab, features: Feature[], contender: Contender, setting: Setting): Promise<Cost[][]> {
  const costs = features.map((): Cost[] => []);
  const env = { GITLAB_MCP_ALLOWED_UPLOAD_DIRS: lab.folder };
  for (const scale of SCALES) {
    const standIn = lab.node([helperScript('gitlab'), `${scale}`]);
    const team = { ...lab, gitlab: await firstLine<Lab['gitlab']>(standIn) };
    await withServer(team, contender, { ...setting, env }, async (client, server) => {
      for (const [at, feature] of features.entries())
        costs[at]!.push(await costOf(lab, feature, scale, client, server));
    });
    await standIn.stop();
  }
  return costs;
}

async function costOf(lab: Lab, feature: Feature, scale: number, client: Client, server: ServerProcess): Promise<Cost> {
  const [name, size, work] = feature;
  const [n, folder] = [sizesAt(scale)[size], releaseFolder(lab, scale)];
  const runs: Cost[] = [];
  for (let round = 1; round <= 1 + lab.rounds(5); round++) {
    const before = cpuMs(server);
    const ms = await timed(async () => {
      const count = await work(n, { client, folder, round });
      assert.equal(count, n, `${nameAt(name, n)}: ${String(count)} came back.`);
    });
    // The first run loads the feature's code.
    if (round > 1) runs.push({ ms, cpuMs: cpuMs(server) - before });
  }
  return { ms: median(runs.map((run) => run.ms)), cpuMs: median(runs.map((run) => run.cpuMs)) };
}

const nameAt = (name: string, n: number): string => name.replace('{n}', `${n}`);

/** The growth is that of the worse transport. A miss makes the run exit with 1. */
function rowOf([name, size]: Feature, stdio: Cost[] | undefined, http: Cost[]): string[] {
  const growth = Math.max(...[stdio ?? http, http].map(([usual, large]) => large!.ms / usual!.ms));
  if (growth > MAX_GROWTH) process.exitCode = 1;
  const cells = (costs?: Cost[]): string[] => costs?.map(({ ms }) => spread([ms])) ?? ['', ''];
  const verdict = growth > MAX_GROWTH ? 'missed' : 'met';
  return [
    nameAt(name, sizesAt(1)[size]),
    ...cells(stdio),
    ...cells(http),
    spread([http[1]!.cpuMs]),
    growth.toFixed(1),
    verdict,
  ];
}

async function gate(lab: Lab): Promise<void> {
  const session = readFileSync(join(executable('conformance'), '../../conformance/sessions/branch-list.yaml'));
  const replay = (scale: number): (() => Promise<{ ms: number }>) => {
    const folder = join(lab.folder, `sessions-${scale}`);
    mkdirSync(folder);
    for (let copy = 0; copy < 2 * scale; copy++) writeFileSync(join(folder, `${copy}.yaml`), session);
    const work = async (): Promise<void> => {
      const gate = lab.node([executable('conformance'), 'replay', folder, '--mode=stdio']);
      gate.child.stdout.resume();
      assert.match(await gate.ended, /with code 0/);
    };
    return async () => ({ ms: await timed(work) });
  };
  const samples = await interleaved(lab.rounds(3), { usual: replay(SCALES[0]), large: replay(SCALES[1]) });
  const cells = [spread(samples('usual', 'ms')), spread(samples('large', 'ms'))];
  printTable('The gate, in ms', ['Work', 'Usual', '10×'], [['Replay of 2 sessions on stdio', ...cells]]);
}
