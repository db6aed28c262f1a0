import { Document, isMap, visit } from 'yaml';
import type { Redactor } from '../report/redact.js';
import { asLooseStep, asSeries, exactStep } from '../session/frames.js';
import { FORMAT_VERSION, type SessionFile, type Step } from '../session/schema.js';
import type { ExpectedFrame, StepWith } from '../session/steps.js';
import type { Call } from '../wire/call.js';
import { isObject } from '../wire/messages.js';
import type { McpTape } from './mcp-tape.js';
import type { UpstreamTape } from './upstream-tape.js';

export interface Recording {
  mcp: McpTape;
  gitlab?: UpstreamTape;
  upstreams: Record<string, UpstreamTape>;
  /** Each run of frames is written as one loose step. */
  loose: boolean;
}

function stepsOf(call: Call, { gitlab, upstreams, loose }: Recording): Step[] {
  const written = loose ? asLooseStep : asSeries;
  const steps: Step[] = call.taskId ? ['task'] : [];
  const frames: ExpectedFrame[] = [];
  const open: StepWith<'ask'>[] = [];
  for (const event of call.events) {
    if (event.kind === 'frame') {
      frames.push(exactStep(event));
      continue;
    }
    steps.push(...written(frames.splice(0)));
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
      const holds = [gitlab, ...Object.values(upstreams)].flatMap(
        (tape) => tape?.cutShortAt(performance.now() - call.now + event.at) ?? [],
      );
      const [held, aborted] = [holds.map((held) => ({ held })), holds.map((aborted) => ({ aborted }))];
      return [...steps, ...held, 'cancel', ...aborted];
    }
  }
  return [...steps, ...written(frames)];
}

/** A call through the dynamic surface is written as its action, so that it replays on all three. */
function subjectOf({ spec: { name, arguments: args } }: Call): object {
  const { action, params = {}, confirm } = args;
  const isAction = name === 'gitlab_execute_action' && typeof action === 'string' && /^\w+\.\w+$/.test(action);
  return isAction && isObject(params) ? { action, params, confirm } : { tool: name, arguments: args };
}

export function sessionOf(recording: Recording, redactor: Redactor): SessionFile | undefined {
  const { mcp, gitlab } = recording;
  const calls = mcp.calls.filter(({ call, asked }) => call.over || asked).map(({ call }) => call);
  if (calls.length === 0) return undefined;
  const taped = calls.map((call) => ({ call, subject: subjectOf(call), steps: stepsOf(call, recording) }));
  const script = gitlab?.script();
  const upstreams = Object.entries(recording.upstreams).map(([name, tape]) => [name, tape.script()] as const);
  const client = { ...(!mcp.elicitation && { elicitation: false }), ...(mcp.roots && { roots: mcp.roots }) };
  // A server may repeat a secret from an argument, an answer or a reply in any of its texts.
  redactor.learn([taped.map(({ subject, steps }) => [subject, steps]), script, upstreams]);
  return {
    version: FORMAT_VERSION,
    title: `Recorded: ${[...new Set(calls.map(({ spec }) => spec.name))].join(', ')}`,
    client: Object.keys(client).length > 0 ? client : undefined,
    concurrent: mcp.overlapping || undefined,
    calls: taped.map(({ call, subject, steps }) => ({
      ...redactor.value(subject),
      token: call.spec.token,
      steps: redactor.value(steps),
    })) as SessionFile['calls'],
    gitlab: redactor.value(script),
    upstreams: upstreams.length > 0 ? Object.fromEntries(redactor.value(upstreams)) : undefined,
  };
}

/** One line for each step. */
export function toYaml(session: SessionFile, remarks: string[]): string {
  const document = new Document(session, { aliasDuplicateObjects: false });
  if (remarks.length > 0) document.commentBefore = remarks.map((remark) => ` ${remark}`).join('\n');
  visit(document, {
    Pair(_, { key, value }) {
      if (String(key) !== 'steps') return;
      for (const step of (value as { items?: unknown[] }).items ?? []) if (isMap(step)) step.flow = true;
    },
  });
  return document.toString({ lineWidth: 120 });
}
