// Our own features at their usual size and at ten times it, on both transports. Time should grow at most tenfold.
import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { MODERN } from '../client.js';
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
  printTable(
    'Usual and ten-times inputs, in ms',
    [
      'Work',
      'stdio',
      'stdio, 10×',
      'HTTP',
      'HTTP, 10×',
      "Server's CPU, 10×",
      'Growth',
      `Must be at most ${MAX_GROWTH}`,
    ],
    [
      ...FEATURES.map((feature, at) => rowOf(feature, stdio[at], http[at]!)),
      rowOf(SIGNED_IN_CALLS, undefined, signedIn!),
    ],
  );
  await gate(lab);
}

const releaseFolder = (lab: Lab, scale: number): string => join(lab.folder, `release-${scale}`);

/** For each feature, its cost at each scale. Each scale has a GitLab and a server of its own. */
async function costsOf(lab: Lab, features: Feature[], contender: Contender, setting: Setting): Promise<Cost[][]> {
  const costs = features.map((): Cost[] => []);
  for (const scale of SCALES) {
    const standIn = lab.node([helperScript('gitlab'), `${scale}`]);
    const env = { GITLAB_MCP_ALLOWED_UPLOAD_DIRS: lab.folder };
    await withServer(
      { ...lab, gitlab: await firstLine(standIn) },
      contender,
      { ...setting, env },
      async (client, server) => {
        for (const [at, [name, size, work]] of features.entries()) {
          const n = sizesAt(scale)[size];
          let round = 0;
          const trial = async (): Promise<Record<keyof Cost, number>> => {
            const [bench, before] = [{ client, folder: releaseFolder(lab, scale), round: ++round }, cpuMs(server)];
            const ms = await timed(async () => assert.equal(await work(n, bench), n, nameAt(name, n)));
            return { ms, cpuMs: cpuMs(server) - before };
          };
          // The first run loads the feature's code.
          await trial();
          const samples = await interleaved(lab.rounds(5), { trial });
          costs[at]!.push({ ms: median(samples('trial', 'ms')), cpuMs: median(samples('trial', 'cpuMs')) });
        }
      },
    );
    await standIn.stop();
  }
  return costs;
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
