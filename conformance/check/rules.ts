import { comparison, describe, quote, type Verdict } from '../report/report.js';
import type { Call, Event, Frame } from '../wire/call.js';
import type { WireFault } from '../wire/client.js';
import type { Evidence } from './probe.js';

export interface Rule {
  id: string;
  title: string;
  level: string;
  source: string;
  judge: (evidence: Evidence) => Verdict;
}

/** Says what was expected in place of a frame, if the frame is wrong. */
type FrameTest = (frame: Event<Frame>, call: Call, previous?: Frame) => string | false;

const SPEC = 'https://modelcontextprotocol.io/specification/2026-07-28/basic';
const must = (page: string): Pick<Rule, 'level' | 'source'> => ({ level: 'protocol MUST', source: `${SPEC}/${page}` });
const ours = { level: 'gate rule', source: 'docs/gate.md#rules' };

/** A call shorter than this cannot show whether its frames were held back. */
const SLOW_ENOUGH_MS = 400;

const pass: Verdict = { status: 'pass', notes: [] };
const fail = (...notes: string[]): Verdict => ({ status: 'fail', notes });
const cannotApply = (why: string): Verdict => ({ status: 'n/a', notes: [why] });

const reporting = ({ alone }: Evidence): Call[] => alone.filter(({ frames }) => frames.length > 0);
const isFinal = ({ progress, total }: Frame): boolean => total !== undefined && progress === total;

function everyFrame(calls: Call[], test: FrameTest, ...notes: string[]): Verdict {
  for (const call of calls) {
    const wanted = new Map<Event, string | false>(call.frames.map((f, i) => [f, test(f, call, call.frames[i - 1])]));
    if (![...wanted.values()].some(Boolean)) continue;
    const lines = call.events.map((event) => {
      const actual = describe(event) + (event.kind === 'frame' ? `, token ${quote(event.token)}` : '');
      return { expected: wanted.get(event) || actual, actual, same: !wanted.get(event) };
    });
    return { ...fail(...notes), comparisons: [comparison(`the call with token ${quote(call.spec.token)}`, lines)] };
  }
  return pass;
}

const ownToken: FrameTest = ({ token }, { spec }) => token !== spec.token && `token ${quote(spec.token)}`;

const increasing: FrameTest = ({ progress }, _, previous) =>
  previous !== undefined && Number(progress) <= Number(previous.progress) && `more than ${quote(previous.progress)}`;

const withinTotal: FrameTest = ({ progress, total }) => Number(progress) > Number(total) && `at most ${quote(total)}`;

/** The GET stream and the result are two connections, so their order is only known to within the allowance. */
const beforeResult =
  ({ inFlightMs }: Evidence): FrameTest =>
  ({ at, via }, { result }) =>
    result !== undefined && at > result.at + (via === result.via ? 0 : inFlightMs) && 'no frame';

/**
 * Until when a frame counts as in flight. A stalled server may send one late step before it reads the cancel. One that
 * goes on with further steps is not stalled: it does not read while it works.
 */
function inFlightUntil({ call, heardAt }: NonNullable<Evidence['cancelled']>, inFlightMs: number): number {
  const lateStep = call.frames.find(({ at }) => at > (call.cancelledAt ?? 0) + inFlightMs);
  return Math.min(heardAt, lateStep?.at ?? heardAt) + inFlightMs;
}

/** Judges a cancelled call, if an uncancelled one shows that a frame of this kind was still to come. */
function afterCancel(evidence: Evidence, which: 'any' | 'final'): Verdict {
  const { client, cancelled, inFlightMs } = evidence;
  if (client.cancelsByClosing) {
    return cannotApply('closing the stream is the cancel here, so check cannot see what follows; replay can');
  }
  // Where the total grows with the count, a frame that reaches it need not be the last.
  const hasFinal = ({ frames }: Call): boolean => frames.findIndex(isFinal) === frames.length - 1;
  if (which === 'final' && !reporting(evidence).every(hasFinal)) {
    return cannotApply('the tool has no final frame: one that comes last, and alone reaches the total');
  }
  const ahead = reporting(evidence).map(({ frames }) => (frames.at(-1)?.at ?? 0) - (frames[0]?.at ?? 0));
  if (!cancelled || !(Math.min(...ahead) > 1.5 * inFlightMs)) {
    return cannotApply('the frames come too close together to cancel between them');
  }
  const limit = which === 'any' ? inFlightUntil(cancelled, inFlightMs) : (cancelled.call.cancelledAt ?? 0);
  const unwanted: FrameTest = (frame) => (which === 'any' || isFinal(frame)) && frame.at > limit && 'no frame';
  const hint =
    'The server gave out no Mcp-Session-Id. A stateless handler that makes a new server for each request ' +
    'misses every cancel, since notifications/cancelled arrives in a request of its own.';
  const notes = client.wire.kind === 'http' && !client.wire.sessionId ? [hint] : [];
  return everyFrame([cancelled.call], unwanted, ...notes);
}

function noCrossing(evidence: Evidence): Verdict {
  // What is wrong when a call runs alone is another rule's finding.
  if (everyFrame(evidence.alone, ownToken) !== pass) return cannotApply('the tokens are wrong even in a call alone');
  const tests = [ownToken, increasing, withinTotal, beforeResult(evidence)].filter(
    (test) => everyFrame(evidence.alone, test) === pass,
  );
  const verdict = everyFrame(
    evidence.together,
    (...frame) => tests.map((test) => test(...frame)).find(Boolean) ?? false,
  );
  const silent = evidence.together.find(({ frames }) => frames.length === 0);
  const shouldReport = reporting(evidence).length === evidence.alone.length;
  if (verdict !== pass || !silent || !shouldReport) return verdict;
  return silent.result?.outcome === 'ok'
    ? fail(`Beside another call, the call with token ${quote(silent.spec.token)} got no frames.`)
    : cannotApply('the server refused one of two calls at once');
}

function live(evidence: Evidence): Verdict {
  const telling = reporting(evidence).filter(({ frames, result }) => frames[1] && (result?.at ?? 0) >= SLOW_ENOUGH_MS);
  if (telling.length === 0) return cannotApply(`it takes two frames and ${SLOW_ENOUGH_MS} ms to tell`);
  const atTheEnd = ({ frames, result }: Call): boolean => {
    const end = result?.at ?? 0;
    return end - (frames[0]?.at ?? 0) < Math.min(100, end / 10);
  };
  const note = 'Every frame came together with the result: the server, or a proxy before it, buffers the response.';
  return telling.every(atTheEnd) ? everyFrame(telling, () => 'this frame, while the call runs', note) : pass;
}

function wireFaults({ client }: Evidence, rule: WireFault['rule']): Verdict {
  const notes = client.faults.filter((fault) => fault.rule === rule).map(({ text }) => text);
  return notes.length > 0 ? fail(...[...new Set(notes)].slice(0, 3)) : pass;
}

export const rules: Rule[] = [
  {
    id: 'token-echo',
    title: "Frames carry the caller's token, with its JSON type",
    ...must('patterns/progress'),
    judge: ({ alone }) => everyFrame(alone, ownToken),
  },
  {
    id: 'any-token',
    title: 'A string, an integer and 0 all count as a token',
    ...ours,
    judge(evidence) {
      const ignored = evidence.alone.filter(({ frames }) => frames.length === 0).map(({ spec }) => quote(spec.token));
      const some = ignored.length > 0 && reporting(evidence).length > 0;
      return some ? fail(`No frames came for token ${ignored.join(' or ')}, though they did for others.`) : pass;
    },
  },
  {
    id: 'no-token-no-frames',
    title: 'A call without a token gets no frames',
    ...must('patterns/progress'),
    judge: ({ tokenless }) => everyFrame(tokenless ? [tokenless] : [], () => 'no frame'),
  },
  {
    id: 'increasing',
    title: 'Progress strictly increases',
    ...must('patterns/progress'),
    judge: ({ alone }) => everyFrame(alone, increasing),
  },
  {
    id: 'within-total',
    title: 'Progress never passes the total',
    ...ours,
    judge: ({ alone }) => everyFrame(alone, withinTotal),
  },
  {
    id: 'none-after-result',
    title: 'No frame comes after the result',
    ...must('patterns/progress'),
    judge: (evidence) => everyFrame(evidence.alone, beforeResult(evidence)),
  },
  {
    id: 'none-after-cancel',
    title: 'No frame comes after a cancel, beyond those in flight',
    level: 'protocol MUST in 2026, gate rule in 2025',
    source: `${SPEC}/transports/stdio#cancellation`,
    judge: (evidence) => afterCancel(evidence, 'any'),
  },
  {
    id: 'no-final-after-cancel',
    title: 'A cancelled call sends no final frame',
    ...ours,
    judge: (evidence) => afterCancel(evidence, 'final'),
  },
  {
    id: 'no-crossing',
    title: 'Calls at once keep their frames apart',
    ...must('patterns/progress'),
    judge: noCrossing,
  },
  {
    id: 'same-result',
    title: 'The result is of the same kind with and without a token',
    ...ours,
    judge({ alone, tokenless }) {
      const without = tokenless?.result;
      const other = alone.find(({ result }) => result?.outcome !== without?.outcome)?.result;
      return without && other ? fail(`With a token: ${describe(other)}`, `Without: ${describe(without)}`) : pass;
    },
  },
  { id: 'live', title: 'Frames arrive while the call runs', ...ours, judge: live },
  {
    id: 'json-rpc-only',
    title: 'stdout, or the event stream, holds only JSON-RPC',
    ...must('transports'),
    judge: (evidence) => wireFaults(evidence, 'json-rpc-only'),
  },
  {
    id: 'message-shape',
    title: "Messages have the revision's shape",
    ...must('index#messages'),
    judge: (evidence) => wireFaults(evidence, 'message-shape'),
  },
];
