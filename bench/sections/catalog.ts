// The first tool list or search of a process loads what it needs of the catalog; later ones do not.
import assert from 'node:assert/strict';
import type { Client } from '../client.js';
import { sizesAt } from '../inputs.js';
import type { Lab } from '../lab.js';
import { interleaved, timed } from '../measure.js';
import { printComparisons, printTable, spread } from '../report.js';
import { ours, withServer } from '../servers.js';
import { find } from './features.js';

const FIRST_FIND_LIMIT_MS = 60;

export async function catalog(lab: Lab): Promise<void> {
  const trial = (surface: string, work: (client: Client) => Promise<unknown>) => () =>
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
    Find: trial('dynamic', (client) => find(sizesAt(1).words, { client })),
  };
  const samples = await interleaved(lab.rounds(5), trials);
  const names = Object.keys(trials) as (keyof typeof trials)[];
  const rows = names.map((name) => [name, spread(samples(name, 'first')), spread(samples(name, 'later'))]);
  printTable('The catalog, after the handshake', ['Request', 'First, ms', 'Second, ms'], rows);
  printComparisons('The first find', 'Limit', [
    { measure: 'Time, ms', ours: samples('Find', 'first'), other: [FIRST_FIND_LIMIT_MS], must: 1 },
  ]);
}
