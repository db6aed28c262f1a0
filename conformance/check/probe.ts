/** Makes the calls that the rules are judged on. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { Call } from '../wire/call.js';
import type { Client } from '../wire/client.js';
import type { Id, Json } from '../wire/messages.js';
import { stallsDuring } from '../wire/stall.js';
import { Breakdown } from '../wire/wire.js';
import { cancelCameLate, workedBeforeReadingCancel } from './cancel-rules.js';
import { type Evidence, workFrames } from './evidence.js';

export interface Tool {
  name: string;
  /** Its name in reports and waivers, which tells two uses of one tool apart. */
  label: string;
  arguments: Json;
  /** Values for the fields of any form that the tool sends. */
  answers?: Json;
}

const TOKENS = ['gate-1', 7421, 0];
/** Alike but for their type, so that a server which keys its calls by text mixes them up. */
const TWIN_TOKENS = ['52', 52];
export const CALLS_PER_REVISION = TOKENS.length + TWIN_TOKENS.length + 2;

/** A stall can spoil one cancel. What spoils this many in a row is the server's way. */
const CANCEL_ATTEMPTS = 3;

/** The tool wants an answer that the user has not given. Making one up could confirm anything. */
export class UnansweredForm extends Breakdown {}

/** The calls on one connection, one after the other. */
class Prober {
  constructor(
    private readonly evidence: Evidence,
    private readonly client: Client,
    private readonly tool: Tool,
    private readonly timeoutMs: number,
  ) {}

  /** Whether the tool has failed without ever reporting, so that more calls would show nothing. */
  get hopeless(): boolean {
    const { calls } = this.client;
    return calls.length > 0 && calls.every(({ result, frames }) => result?.outcome !== 'ok' && frames.length === 0);
  }

  async alone(token?: Id): Promise<void> {
    const call = this.start(token);
    if (token === undefined) this.evidence.tokenless = call;
    else this.evidence.alone.push(call);
    await this.drive(call);
  }

  async together(): Promise<void> {
    this.evidence.together = TWIN_TOKENS.map((token) => this.start(token));
    await Promise.all(this.evidence.together.map((call) => this.drive(call)));
  }

  /** Cancels at the first frame of the work. */
  async cancelled(): Promise<void> {
    const { client, evidence } = this;
    const usual = client.calls.find(({ frames, result }) => result && frames.length > 0);
    if (!usual || (client.cancelsByClosing && !evidence.watchesUpstream)) return;
    const forms = usual.all('answer').length;
    for (let attempt = 1; attempt <= CANCEL_ATTEMPTS; attempt++) {
      const call = (evidence.cancelled = this.start(attempt > 1 ? `gate-cancel-${attempt}` : 'gate-cancel'));
      await this.cancelWhen(call, usual, () => call.all('answer').length >= forms && workFrames(call).length > 0);
      if (!cancelCameLate(evidence) && !workedBeforeReadingCancel(evidence)) return;
    }
  }

  async control(): Promise<void> {
    const call = (this.evidence.control = this.start('gate-control'));
    call.stalled = await stallsDuring(() => this.drive(call));
  }

  async task(): Promise<void> {
    const { client } = this;
    const usual = client.calls.find(({ result }) => result)?.result;
    if (!usual || !client.mayBeTask(this.tool.name)) return;
    const call = this.start('gate-task', true);
    this.evidence.tasks.push(call);
    // A task may outlast the plain call by far, as a wait does that would have timed out. Such a one is cancelled.
    let overdue = false;
    const timer = setTimeout(() => ((overdue = true), client.wake()), 1.5 * usual.at);
    await this.drive(call, () => overdue && call.taskId !== undefined).finally(() => clearTimeout(timer));
    if (call.over) return;
    await client.lookAtTask(call);
    await client.cancel(call);
  }

  async cancelledTask(): Promise<void> {
    const usual = this.client.calls.find(({ result }) => result);
    if (!usual || !this.client.mayBeTask(this.tool.name)) return;
    const call = this.start('gate-task-cancel', true);
    this.evidence.tasks.push(call);
    await this.cancelWhen(call, usual, () => call.taskId !== undefined);
  }

  private start(token?: Id, task?: boolean): Call {
    return this.client.call({ name: this.tool.name, arguments: this.tool.arguments, token, task });
  }

  private async cancelWhen(call: Call, usual: Call, ready: () => boolean): Promise<void> {
    await this.drive(call, ready);
    if (call.over) return;
    await this.client.cancel(call);
    // That nothing comes can only be seen by waiting: for as long as the call would have run.
    const before = workFrames(call)[0] ? (workFrames(usual)[0]?.at ?? 0) : 0;
    await sleep(Math.max(0, (call.cancelledAt ?? 0) + (usual.result?.at ?? 0) - before - call.now));
  }

  /** Answers the call's forms until it has ended, or until it is far `enough`. */
  private async drive(call: Call, enough = () => false): Promise<void> {
    const { client, timeoutMs } = this;
    while (!call.result && !enough()) {
      await client.until('result', () => call.over || call.openQuestions.length > 0 || enough());
      if (call.now > timeoutMs) throw new Breakdown(`no result within ${timeoutMs / 1000} s`);
      if (!call.result && !enough()) await this.answer(call);
    }
  }

  private async answer(call: Call): Promise<void> {
    const { answers } = this.tool;
    const { fields = [], required = [], message } = call.all('question').at(-call.openQuestions.length) ?? {};
    const missing = answers ? required.filter((field) => !(field in answers)) : fields;
    if (!answers || missing.length > 0) {
      await this.client.cancel(call);
      const sample = JSON.stringify(Object.fromEntries(missing.map((field) => [field, '…'])));
      throw new UnansweredForm(
        `the tool sent a form (${JSON.stringify(message)}); give its values with --answers '${sample}', ` +
          'or under "answers" in the config file',
      );
    }
    const content = Object.fromEntries(Object.entries(answers).filter(([key]) => fields.includes(key)));
    await this.client.answer(call, { action: 'accept', content });
  }
}

type Probe = (prober: Prober) => Promise<void>;

const [string, integer, zero] = TOKENS.map((token) => (prober: Prober) => prober.alone(token)) as [Probe, Probe, Probe];
const tokenless: Probe = (prober) => prober.alone();
const together: Probe = (prober) => prober.together();
const cancelled: Probe = (prober) => prober.cancelled();
const task: Probe = (prober) => prober.task();
const cancelledTask: Probe = (prober) => prober.cancelledTask();

/** The probes for each connection. Every list has a second call, in which state left from the first can show. */
export const SIDE_BY_SIDE: Probe[][] = [
  [string, integer, task],
  [zero, tokenless, cancelledTask],
  [together, cancelled],
];
export const ONE_BY_ONE: Probe[][] = [[string, integer, zero, tokenless, together, cancelled, task, cancelledTask]];
export const CONTROL: Probe[] = [(prober) => prober.control()];

export async function probe(
  evidence: Evidence,
  client: Client,
  probes: Probe[],
  { tool, timeoutMs }: { tool: Tool; timeoutMs: number },
): Promise<void> {
  const prober = new Prober(evidence, client, tool, timeoutMs);
  for (const next of probes) if (!prober.hopeless) await next(prober);
  if (!prober.hopeless) await sleep(2 * evidence.inFlightMs);
  await client.settleCalls();
}
