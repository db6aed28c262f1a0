// Whole jobs on a distant GitLab, each server by its best route. JOBS_TRACE=<part of a name> prints the calls.
import { randomBytes } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Job, JOBS } from '../../test/jobs/jobs.js';
import { lookAt } from '../../test/jobs/look.js';
import type { Client } from '../client.js';
import { checkGraphqlLimits, Conversation, ourTools, peerTools } from '../jobs/conversation.js';
import { type Costs, costsOf } from '../jobs/costs.js';
import { BUILDS } from '../jobs/inputs.js';
import type { Exchange } from '../jobs/link.js';
import { MORE_JOBS } from '../jobs/more-jobs.js';
import { PEER_CHANGES, PEER_SETTINGS } from '../jobs/peer-changes.js';
import { PEER_QUESTIONS } from '../jobs/peer-questions.js';
import { type JobRow, printJobs } from '../jobs/tables.js';
import { firstLine, helperScript, type Lab } from '../lab.js';
import { interleaved } from '../measure.js';
import { ours, peer, withServer } from '../servers.js';

const PEER_ROUTES = { ...PEER_CHANGES, ...PEER_QUESTIONS };
const TRACED = process.env.JOBS_TRACE;

export async function jobs(near: Lab): Promise<void> {
  mkdirSync(BUILDS.folder, { recursive: true });
  for (const name of BUILDS.names) writeFileSync(join(BUILDS.folder, name), randomBytes(BUILDS.bytes));
  const distant = near.node([helperScript('distant-gitlab')]);
  const lab: Lab = { ...near, gitlab: await firstLine(distant) };

  const rows: JobRow[] = [];
  await withServer(lab, ours, {}, (ourClient) =>
    withServer(lab, peer, { env: PEER_SETTINGS }, async (peerClient) => {
      for (const job of [...JOBS, ...MORE_JOBS].filter(({ name }) => name.includes(TRACED ?? ''))) {
        const route = PEER_ROUTES[job.name];
        const samples = await interleaved<string, Costs>(lab.rounds(5), {
          ours: () => attempt(lab, job, ourClient, (conversation) => job.run(ourTools(conversation))),
          ...(route && { peer: () => attempt(lab, job, peerClient, (conversation) => route(peerTools(conversation))) }),
        });
        rows.push({
          name: job.name,
          ours: (figure) => samples('ours', figure),
          peer: route && ((figure) => samples('peer', figure)),
        });
      }
    }),
  );
  distant.signal('SIGKILL');
  printJobs(rows);
}

async function attempt(
  { gitlab }: Lab,
  job: Job,
  client: Client,
  route: (conversation: Conversation) => Promise<unknown>,
): Promise<Costs> {
  const tell = async (what: string): Promise<unknown> =>
    (await fetch(`${gitlab.url}/${what}`, { method: 'POST' })).json();
  const tools = await client.tools();
  const conversation = new Conversation(client);
  await tell(`begin?job=${encodeURIComponent(job.name)}`);
  try {
    const startedAt = performance.now();
    const answer = await route(conversation);
    const ms = performance.now() - startedAt;
    const exchanges = (await tell('end')) as Exchange[];
    if (TRACED !== undefined) console.log(traceOf(conversation, exchanges));
    await job.check(lookAt(gitlab), answer);
    checkGraphqlLimits(conversation);
    return costsOf(conversation, tools, exchanges, ms);
  } catch (cause) {
    throw new Error(`"${job.name}" failed.\n${traceOf(conversation, [])}`, { cause });
  }
}

function traceOf({ turns }: Conversation, exchanges: Exchange[]): string {
  const zero = Math.min(...exchanges.map(({ start }) => start));
  return [
    ...turns.map(({ call, result }) => `> ${JSON.stringify(call)}\n${result.text}`),
    ...exchanges.map(({ request, start, end }) => `${(start - zero).toFixed()}-${(end - zero).toFixed()} ${request}`),
  ].join('\n');
}
