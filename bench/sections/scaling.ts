// Our own features on a small input and one ten times its size. Time that grows more than tenfold is a fault.
import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Json } from '../../conformance/wire/messages.js';
import type { Client } from '../client.js';
import { PER_SCALE, SCALES, writeSmallFiles } from '../inputs.js';
import { executable, type Lab } from '../lab.js';
import { interleaved, median, timed } from '../measure.js';
import { printTable, spread } from '../report.js';
import { action, ours, withServer } from '../servers.js';

type Work = (scale: number) => Promise<unknown>;

const QUERY = 'create a new branch';
const HEAD = ['Work', 'Small, ms', 'Ten times, ms', 'Growth'];

export async function scaling(lab: Lab): Promise<void> {
  await firstAndLater(lab);
  const row = async (name: string, work: Work, rounds = 5): Promise<string[]> => {
    const trial = (scale: number) => async () => ({ ms: await timed(() => work(scale)) });
    const samples = await interleaved(lab.rounds(rounds), { small: trial(SCALES[0]), large: trial(SCALES[1]) });
    const [small, large] = [samples('small', 'ms'), samples('large', 'ms')];
    return [name, spread(small), spread(large), (median(large) / median(small)).toFixed(1)];
  };
  const rows = await withServer(lab, ours, {}, async (client) => {
    const measured = [];
    for (const [name, work] of Object.entries(workflows(lab, client))) {
      await work(SCALES[0]);
      measured.push(await row(name, work));
    }
    return measured;
  });
  printTable('Small and ten-times inputs', HEAD, [...rows, await row('The gate, 2 sessions on stdio', gate(lab), 3)]);
}

async function find(client: Client, query: string): Promise<void> {
  const { text } = await client.call({ name: 'gitlab_find_action', arguments: { query } });
  assert.match(text, /branch\.create/);
}

/** The first time in a process loads the catalog; later times do not. */
async function firstAndLater(lab: Lab): Promise<void> {
  const trial = (surface: string, work: (client: Client) => Promise<void>) => () =>
    withServer(lab, ours, { env: { GITLAB_MCP_TOOL_SURFACE: surface } }, async (client) => ({
      first: await timed(() => work(client)),
      later: await timed(() => work(client)),
    }));
  const lists = (tool: string) => async (client: Client) =>
    assert.ok((await client.tools()).some(({ name }) => name === tool));
  const trials = {
    'Tool list, dynamic': trial('dynamic', lists('gitlab_execute_action')),
    'Tool list, meta': trial('meta', lists('gitlab_branch')),
    'Tool list, individual': trial('individual', lists('gitlab_branch_list')),
    Find: trial('dynamic', (client) => find(client, QUERY)),
  };
  const samples = await interleaved(lab.rounds(5), trials);
  const names = Object.keys(trials) as (keyof typeof trials)[];
  const rows = names.map((name) => [name, spread(samples(name, 'first')), spread(samples(name, 'later'))]);
  printTable('The catalog, after the handshake', ['Request', 'First, ms', 'Second, ms'], rows);
}

function workflows(lab: Lab, client: Client): Record<string, Work> {
  const { failedJobs, logLines, changedFiles, comments, releaseFiles } = PER_SCALE;
  const run = async (id: string, params: Json): Promise<Json> =>
    (await client.call(action(id, { project_id: '1', ...params }), { progress: true })).data ?? {};
  const folderOf = (scale: number): string => join(lab.folder, `release-${scale}`);
  for (const scale of SCALES) writeSmallFiles(folderOf(scale), releaseFiles * scale);
  let head_sha: unknown;
  let serial = 0;

  return {
    'Find, 4 words': (scale) => find(client, Array<string>(scale).fill(QUERY).join(' ')),
    async [`pipeline.diagnose, ${failedJobs} logs of ${logLines} lines`](scale: number) {
      const report = await run('pipeline.diagnose', { pipeline_id: scale });
      assert.equal(report.summary, `${failedJobs * scale} jobs failed.`);
      assert.match(JSON.stringify(report), /unknown type name/);
    },
    async [`merge_request.review_context, ${changedFiles} files`](scale: number) {
      const context = await run('merge_request.review_context', { merge_request_iid: scale });
      assert.match(JSON.stringify(context.files), /export const value0/);
      head_sha = context.head_sha;
    },
    async [`mr_review.submit, ${comments} comments`](scale: number) {
      const body = `Remark ${++serial}`;
      const all = Array.from({ length: comments * scale }, (_, at) => ({ file: `src/file-${at}.ts`, line: 1, body }));
      const result = await run('mr_review.submit', { merge_request_iid: scale, head_sha, comments: all });
      assert.equal(result.published, all.length);
    },
    async [`release.publish, ${releaseFiles} files`](scale: number) {
      const tag_name = `v9.${++serial}`;
      const release = await run('release.publish', { tag_name, ref: 'main', directory_path: folderOf(scale) });
      // With SHA256SUMS.
      assert.equal(release.total_files, releaseFiles * scale + 1);
    },
  };
}

function gate(lab: Lab): Work {
  const session = readFileSync(join(executable('conformance'), '../../conformance/sessions/branch-list.yaml'));
  const folderOf = (scale: number): string => join(lab.folder, `sessions-${scale}`);
  for (const scale of SCALES) {
    mkdirSync(folderOf(scale));
    for (let copy = 0; copy < 2 * scale; copy++) writeFileSync(join(folderOf(scale), `${copy}.yaml`), session);
  }
  return async (scale) => {
    const replay = lab.node([executable('conformance'), 'replay', folderOf(scale), '--mode=stdio']);
    replay.child.stdout.resume();
    assert.match(await replay.ended, /with code 0/);
  };
}
