import { isDeepStrictEqual } from 'node:util';
import { Document, isMap, visit } from 'yaml';
import { framesOf } from '../replay/expected.js';
import { FORMAT_VERSION, type SessionFile, type Step } from '../session/schema.js';
import type { Call } from '../wire/call.js';
import { isObject } from '../wire/messages.js';
import type { GitLabTape } from './gitlab-tape.js';
import type { McpTape } from './mcp-tape.js';
import type { Redactor } from './redact.js';

type FrameStep = Extract<Step, { progress: number }>;

const SHORTEST_SERIES = 6;

/** Writes a run of frames as its rule, if it has one. */
function folded(frames: FrameStep[]): Step[] {
  const [first, last] = [frames[0], frames.at(-1)];
  if (frames.length < SHORTEST_SERIES || typeof first?.message !== 'string' || typeof last?.message !== 'string')
    return frames;
  const { progress: step, total } = first;
  const message = first.message.replace(new RegExp(`\\b${step}\\b`), '{n}');
  const series = { series: { step, size: last.progress, total, message, closing: last.message } };
  const regular = Number.isInteger(step) && step > 0 && Math.ceil(last.progress / step) === frames.length;
  return regular && Number.isInteger(last.progress) && isDeepStrictEqual(framesOf(series).frames, frames)
    ? [series]
    : frames;
}

function stepsOf(call: Call, gitlab?: GitLabTape): Step[] {
  const steps: Step[] = [];
  const frames: FrameStep[] = [];
  const open: Extract<Step, { ask: string[] }>[] = [];
  for (const event of call.events) {
    if (event.kind === 'frame') {
      frames.push({ progress: event.progress, total: event.total, message: event.message } as FrameStep);
      continue;
    }
    steps.push(...folded(frames.splice(0)));
    if (event.kind === 'result') steps.push({ result: event.outcome });
    if (event.kind === 'question') {
      const question = { ask: event.fields, says: event.message, cancel_call: true };
      steps.push(question);
      open.push(question);
    }
    if (event.kind === 'answer') {
      const answer = event.action === 'accept' ? event.content : event.action;
      Object.assign(open.shift() ?? {}, { cancel_call: undefined, answer });
    }
    if (event.kind === 'cancel') {
      if (open.length > 0) break;
      const holds = gitlab?.cutShortAt(performance.now() - call.now + event.at) ?? [];
      // Some servers acknowledge a cancel with an error, which the protocol only advises against.
      const receipt = call.result ? [{ result: call.result.outcome }] : [];
      const [held, aborted] = [holds.map((held) => ({ held })), holds.map((aborted) => ({ aborted }))];
      return [...steps, ...held, 'cancel', ...aborted, ...receipt];
    }
  }
  return [...steps, ...folded(frames)];
}

/** A call through the dynamic surface is written as its action, so that it replays on all three. */
function subjectOf({ spec: { name, arguments: args } }: Call): object {
  const { action, params = {}, confirm } = args;
  const isAction = name === 'gitlab_execute_action' && typeof action === 'string' && /^\w+\.\w+$/.test(action);
  return isAction && isObject(params) ? { action, params, confirm } : { tool: name, arguments: args };
}

export function sessionOf(mcp: McpTape, gitlab: GitLabTape | undefined, redactor: Redactor): SessionFile | undefined {
  const calls = mcp.calls.filter(({ call, asked }) => call.over || asked).map(({ call }) => call);
  if (calls.length === 0) return undefined;
  const taped = calls.map((call) => ({ call, subject: subjectOf(call), steps: stepsOf(call, gitlab) }));
  const script = gitlab?.script();
  // A server may repeat a secret from an argument, an answer or a reply in any of its texts.
  redactor.learn([taped.map(({ subject, steps }) => [subject, steps]), script]);
  return {
    version: FORMAT_VERSION,
    title: `Recorded: ${[...new Set(calls.map(({ spec }) => spec.name))].join(', ')}`,
    client: mcp.elicitation ? undefined : { elicitation: false },
    concurrent: mcp.overlapping || undefined,
    calls: taped.map(({ call, subject, steps }) => ({
      ...redactor.value(subject),
      token: call.spec.token,
      steps: redactor.value(steps),
    })) as SessionFile['calls'],
    gitlab: redactor.value(script),
  };
}

/** One line for each step. */
export function toYaml(session: SessionFile): string {
  const document = new Document(session, { aliasDuplicateObjects: false });
  visit(document, {
    Pair(_, { key, value }) {
      if (String(key) !== 'steps') return;
      for (const step of (value as { items?: unknown[] }).items ?? []) if (isMap(step)) step.flow = true;
    },
  });
  return document.toString({ lineWidth: 120 });
}
