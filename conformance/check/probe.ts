import { setTimeout as sleep } from 'node:timers/promises';
import type { Call } from '../wire/call.js';
import type { Client } from '../wire/client.js';
import type { Id, Json } from '../wire/messages.js';

export interface Tool {
  name: string;
  arguments: Json;
  /** Values for the fields of any form that the tool sends. */
  answers?: Json;
}

/** The calls that the rules are judged on. After a breakdown, the later ones are missing. */
export interface Evidence {
  client: Client;
  /** How long after a cancel a frame still counts as already on its way. */
  inFlightMs: number;
  /** One at a time, each with another kind of token. */
  alone: Call[];
  tokenless?: Call;
  together: Call[];
  /** `heardAt` is when the server had certainly read the cancel. */
  cancelled?: { call: Call; heardAt: number };
}

const TOKENS = ['gate-1', 7421, 0];
/** Alike but for their type, so that a server which keys its calls by text mixes them up. */
const TWIN_TOKENS = ['52', 52];
export const CALLS_PER_REVISION = TOKENS.length + TWIN_TOKENS.length + 2;

/**
 * A tool that caches its work, or refuses to do it twice, sends nothing later even for a string token, as it did at
 * first. Calls that got frames under that first token show a stale token instead.
 */
export const reportsOnce = ({ alone: [first, ...later], together }: Evidence): boolean =>
  together.length > 0 &&
  Boolean(first?.frames.length) &&
  [...later, ...together].every(({ frames, result }) => result && frames.length === 0) &&
  first?.events.at(-1) === first?.result;

export async function probe(evidence: Evidence, tool: Tool, timeoutMs: number): Promise<void> {
  const { client, inFlightMs } = evidence;
  const start = (token?: Id): Call => client.call({ name: tool.name, arguments: tool.arguments, token });

  async function finish(call: Call): Promise<void> {
    const asked = (): string[] => call.events.findLast((event) => event.kind === 'question')?.fields ?? [];
    while (!call.result) {
      await client.until('result', () => call.over || call.open.length > 0);
      if (call.now > timeoutMs) client.fail(`no result within ${timeoutMs / 1000} s`);
      const content = Object.fromEntries(Object.entries(tool.answers ?? {}).filter(([key]) => asked().includes(key)));
      if (!call.result) await client.answer(call, { action: 'accept', content });
    }
  }

  for (const token of TOKENS) {
    const call = start(token);
    evidence.alone.push(call);
    await finish(call);
    if (call.result?.outcome !== 'ok' && evidence.alone.every(({ frames }) => frames.length === 0)) return;
  }
  await finish((evidence.tokenless = start()));
  await Promise.all((evidence.together = TWIN_TOKENS.map(start)).map(finish));

  const usual = evidence.alone.find(({ frames }) => frames.length > 0);
  if (usual && !client.cancelsByClosing) {
    const call = start('gate-cancel');
    await client.until('frame or result', () => call.over || call.frames.length > 0 || call.open.length > 0);
    if (!call.over) {
      await client.cancel(call);
      await client.roundTrip();
      evidence.cancelled = { call, heardAt: call.now };
      // That nothing comes can only be seen by waiting: for as long as the call would have run.
      await sleep(Math.max(0, (usual.result?.at ?? 0) - call.now));
    }
  }
  await sleep(2 * inFlightMs);
  await client.roundTrip();
}
