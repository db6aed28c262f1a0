import type { StandIn } from '../../src/stand-in/index.js';
import type { CallOptions, Server } from '../support/server.js';
import { isQuery } from './graphql/made-up.js';
import { prepareFor } from './obliging-gitlab.js';

/** `SWEEP='^snippet\.'` checks only the actions that match. */
const WANTED = new RegExp(process.env.SWEEP ?? '');

/** `script` adds replies of the test's own. */
type RunOptions = CallOptions & { script?: () => void };

/** Accepts a wizard's form, with a value in every field. */
function fillIn({ requestedSchema }: any) {
  const valueOf = (name: string, field: any) => (field.type === 'boolean' ? true : (field.enum?.[0] ?? `my-${name}`));
  const fields = Object.entries<any>(requestedSchema.properties);
  return { action: 'accept', content: Object.fromEntries(fields.map(([name, field]) => [name, valueOf(name, field)])) };
}

/** Calls an action as a user who agrees to everything, and returns its result with the requests that it made. */
export async function run(gitlab: StandIn, server: Server, action: any, args: object, options: RunOptions = {}) {
  prepareFor(action, gitlab);
  options.script?.();
  const agreeing = { tool: action.tool, confirm: true, answer: fillIn, progressToken: null };
  const { isError, text, data } = await server.call(action.id, args, { ...agreeing, ...options });
  // It would cost every test its whole timeout.
  if (data?.timed_out) throw new Error('It waited in vain. Give it what ends the wait, in obliging-gitlab.ts.');
  const requests = gitlab.requests
    .filter(({ method, path }) => method !== 'GET' || !['/personal_access_tokens/self', '/version'].includes(path))
    .map(({ method, path, query, body }) => ({ method, path, query, body }));
  const writes = requests.filter((request) => !['GET', 'HEAD'].includes(request.method) && !isQuery(request));
  return { isError, text, data, requests, writes };
}

/** Runs `check` on each item. One report then names every item that failed, not only the first. */
export async function expectOfEach<Item>(all: Item[], check: (item: Item) => unknown) {
  expect(all.length).toBeGreaterThan(0);
  const items = all.filter((item: any) => WANTED.test(item.id ?? item.name));
  const failures: string[] = [];
  for (const item of items) {
    try {
      await check(item);
    } catch (error: any) {
      failures.push(`${(item as any).id ?? (item as any).name}: ${error.message}`);
    }
  }
  if (failures.length > 0) throw new Error(`${failures.length} of ${items.length} failed.\n\n${failures.join('\n\n')}`);
}
