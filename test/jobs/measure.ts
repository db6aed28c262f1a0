import type { Server } from '../support/server.js';
import { tokens } from '../support/tokens.js';
import type { Job } from './jobs.js';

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
