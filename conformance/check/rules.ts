import { describe } from '../report/describe.js';
import type { Basis, RuleId, Verdict } from '../report/types.js';
import type { Client } from '../wire/client.js';
import type { WireFault } from '../wire/connection.js';
import { GATE_RULE, must, schemaOf, should } from './basis.js';
import { noFinalAfterCancel, noneAfterCancel, workStops } from './cancel-rules.js';
import type { Evidence } from './evidence.js';
import {
  anyToken,
  beforeResult,
  increasing,
  live,
  noCrossing,
  ownStream,
  ownToken,
  soloCalls,
  withinTotal,
} from './frame-rules.js';
import { cannotApply, everyFrame, fail, pass } from './verdicts.js';

export interface Rule {
  id: RuleId;
  title: string;
  /** A verdict may name another. */
  basis: (client: Client, evidence: Evidence) => Basis;
  judge: (evidence: Evidence) => Verdict;
  /** It can be judged on a tool that sends no frames. */
  frameless?: true;
  /** It lays one call beside another, so all must have run to their end and done the work. */
  compares?: true;
}

const progressMust = (client: Client): Basis => must(client, 'progress');
const gateRule = (): Basis => GATE_RULE;

function wireFaults({ clients }: Evidence, rule: WireFault['rule']): Verdict {
  const notes = clients.flatMap(({ faults }) => faults.filter((fault) => fault.rule === rule).map(({ text }) => text));
  return notes.length > 0 ? fail(...[...new Set(notes)].slice(0, 3)) : pass();
}

function sameResult({ alone, tokenless }: Evidence): Verdict {
  const without = tokenless?.result;
  const other = alone.find(({ result }) => result?.outcome !== without?.outcome)?.result;
  return without && other ? fail(`With a token: ${describe(other)}`, `Without: ${describe(without)}`) : pass();
}

export const rules: Rule[] = [
  {
    id: 'token-echo',
    title: "Frames carry the caller's token, with its JSON type",
    basis: progressMust,
    judge: (evidence) => everyFrame(soloCalls(evidence), ownToken),
  },
  {
    id: 'any-token',
    title: 'A string, an integer and 0 all count as a token',
    basis: gateRule,
    judge: anyToken,
    compares: true,
  },
  {
    id: 'no-token-no-frames',
    title: 'A call without a token gets no frames',
    basis: progressMust,
    judge: ({ tokenless }) => everyFrame(tokenless ? [tokenless] : [], () => 'no frame'),
  },
  { id: 'increasing', title: 'Progress strictly increases', basis: progressMust, judge: increasing },
  {
    id: 'within-total',
    title: 'Progress never passes the total',
    basis: gateRule,
    judge: (evidence) => everyFrame(soloCalls(evidence), withinTotal),
  },
  {
    id: 'none-after-result',
    title: 'No frame comes after the result',
    basis: progressMust,
    judge: (evidence) => everyFrame(soloCalls(evidence), beforeResult(evidence)),
  },
  {
    id: 'none-after-cancel',
    title: 'A cancelled call falls silent',
    basis(client, { cancelled }) {
      if (client.era === 2026) return must(client, 'cancellation');
      return cancelled?.taskId ? progressMust(client) : should(client, 'cancellation');
    },
    judge: noneAfterCancel,
  },
  {
    id: 'no-final-after-cancel',
    title: 'A cancelled call sends no final frame',
    basis: gateRule,
    judge: noFinalAfterCancel,
  },
  {
    id: 'work-stops',
    title: 'A cancel stops the requests to the upstream',
    basis: (client) => (client.cancelsByClosing ? GATE_RULE : should(client, 'cancellation')),
    judge: workStops,
    compares: true,
  },
  {
    id: 'no-crossing',
    title: 'Calls at once keep their frames apart',
    basis: progressMust,
    judge: noCrossing,
    compares: true,
  },
  {
    id: 'own-stream',
    title: "Frames travel on their own call's stream",
    basis: (client) => (client.era === 2026 ? must : should)(client, 'streams'),
    judge: ownStream,
  },
  {
    id: 'same-result',
    title: 'A token does not change the kind of result',
    basis: gateRule,
    judge: sameResult,
    frameless: true,
    compares: true,
  },
  { id: 'live', title: 'Frames arrive while the call runs', basis: gateRule, judge: live },
  {
    id: 'task-stays-ended',
    title: 'A task that has ended stays as it is',
    basis: (client) => (client.era === 2025 ? must(client, 'tasks') : GATE_RULE),
    judge: (evidence) =>
      evidence.clients.some(({ calls }) => calls.some(({ taskId }) => taskId))
        ? wireFaults(evidence, 'task-stays-ended')
        : cannotApply('no call became a task'),
    frameless: true,
  },
  {
    id: 'json-rpc-only',
    title: 'stdout, or the event stream, holds only JSON-RPC',
    basis: (client) => must(client, client.wire.kind === 'stdio' ? 'stdio' : 'messages'),
    judge: (evidence) => wireFaults(evidence, 'json-rpc-only'),
    frameless: true,
  },
  {
    id: 'message-shape',
    title: "Messages have the revision's shape",
    basis: schemaOf,
    judge: (evidence) => wireFaults(evidence, 'message-shape'),
    frameless: true,
  },
];

export const RULE_IDS = rules.map(({ id }) => id);
