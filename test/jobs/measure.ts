import type { StandIn } from '../../src/stand-in/index.js';
import type { Server } from '../support/server.js';
import { tokens } from '../support/tokens.js';
import type { Job, Look } from './jobs.js';

export const lookAt =
  ({ url, token }: Pick<StandIn, 'url' | 'token'>): Look =>
  async (path) => {
    const address = new URL(`${url}/api/v4/projects/platform%2Fshop${path}`);
    if (!/\/\d+$/.test(address.pathname)) address.searchParams.set('per_page', '100');
    const reply = await fetch(address, { headers: { 'private-token': token } });
    if (!reply.ok || reply.headers.get('x-next-page')) throw new Error(`Could not read all of ${path}`);
    // Under jest, `reply.json()` gives arrays of another realm, which `assert` takes for unequal.
    return JSON.parse(await reply.text());
  };

/** Runs a job through the default tools, and counts what a model would write and read. */
export async function measure(job: Job, server: Pick<Server, 'callTool'>) {
  const cost = { calls: 0, written: 0, read: 0 };
  const through = (tool: string) => async (action: string, params: object) => {
    const { isError, text, data } = await server.callTool(tool, { action, params });
    if (isError) throw new Error(`${action}: ${text}`);
    cost.calls++;
    cost.written += tokens(JSON.stringify({ action, params }));
    cost.read += tokens(text);
    return data;
  };
  const answer = await job.run({ read: through('gitlab_read_action'), write: through('gitlab_execute_action') });
  return { ...cost, answer };
}
