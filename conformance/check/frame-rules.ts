/** What the frames of calls that run to their end must be like. */
import { quote } from '../report/describe.js';
import type { Verdict } from '../report/types.js';
import type { Call } from '../wire/call.js';
import type { Client } from '../wire/client.js';
import { GATE_RULE, should } from './basis.js';
import { callsWithFrames, type Evidence } from './evidence.js';
import { heldBack, ON_ANOTHER_STREAM, ON_THE_GET_STREAM } from '../report/hints.js';
import { AMPLE_MS, cannotApply, cannotShow, everyFrame, fail, failed, type FrameTest, pass } from './verdicts.js';

/** A call shorter than this cannot show whether its frames were held back. */
const SLOW_ENOUGH_MS = 400;

/** The calls with a token that had their connection to themselves. */
export const soloCalls = ({ alone, tasks }: Evidence): Call[] => [...alone, ...tasks];

const asGateRule = (verdict?: Verdict): Verdict | undefined => verdict && { ...verdict, basis: GATE_RULE };

export const ownToken: FrameTest = ({ token }, { spec }) => token !== spec.token && `token ${quote(spec.token)}`;

const rises: FrameTest = ({ progress }, _, previous) =>
  previous !== undefined && Number(progress) <= Number(previous.progress) && `more than ${quote(previous.progress)}`;

/** In 2026-07-28 each round of a call is a request of its own, and the protocol speaks only of one request. */
export const risesInRequest =
  ({ era }: Pick<Client, 'era'>): FrameTest =>
  (frame, call, previous) =>
    (era === 2025 || frame.round === previous?.round) && rises(frame, call, previous);

export const withinTotal: FrameTest = ({ progress, total }) =>
  Number(progress) > Number(total) && `at most ${quote(total)}`;

/** The order of two connections is only known to within the allowance. In 2026-07-28 a task ends the request too. */
export const beforeResult =
  ({ inFlightMs, clients: [{ era }] }: Evidence): FrameTest =>
  ({ at, via, astray }, call) => {
    const end = (era === 2026 && call.taskId && call.all('task')[0]) || call.result;
    const ordered = via === end?.via && !astray && !call.taskId;
    return end !== undefined && at > end.at + (ordered ? 0 : inFlightMs) && 'no frame';
  };

export function increasing(evidence: Evidence): Verdict {
  const restart = 'Progress starts again in a new round of the call. The protocol allows that, but a bar jumps back.';
  return (
    failed(everyFrame(soloCalls(evidence), risesInRequest(evidence.clients[0]))) ??
    asGateRule(failed(everyFrame(soloCalls(evidence), rises, restart))) ??
    pass()
  );
}

export function anyToken(evidence: Evidence): Verdict {
  const ignored = evidence.alone.filter(({ frames }) => frames.length === 0).map(({ spec }) => quote(spec.token));
  const some = ignored.length > 0 && callsWithFrames(evidence).length > 0;
  return some ? fail(`No frames came for token ${ignored.join(' or ')}, though they did for others.`) : pass();
}

export function noCrossing(evidence: Evidence): Verdict {
  const { alone, together } = evidence;
  // What is wrong when a call runs alone is another rule's finding.
  if (failed(everyFrame(alone, ownToken))) return cannotApply('the tokens are wrong even in a call alone');
  const breach = (...tests: FrameTest[]): Verdict | undefined => {
    const kept = tests.filter((test) => !failed(everyFrame(alone, test)));
    return failed(everyFrame(together, (...frame) => kept.map((test) => test(...frame)).find(Boolean) ?? false));
  };
  const verdict =
    breach(ownToken, risesInRequest(evidence.clients[0]), beforeResult(evidence)) ??
    asGateRule(breach(rises, withinTotal));
  const silent = together.find(({ frames }) => frames.length === 0);
  if (verdict || !silent || callsWithFrames(evidence).length < alone.length) return verdict ?? pass();
  if (silent.result?.outcome !== 'ok') return cannotApply('the server refused one of two calls at once');
  const note = `Beside another call, the call with token ${quote(silent.spec.token)} got no frames.`;
  return { ...fail(note), basis: GATE_RULE };
}

export function ownStream(evidence: Evidence): Verdict {
  const [client] = evidence.clients;
  if (client.wire.kind === 'stdio') return cannotApply('stdio has only one stream');
  const streamed = callsWithFrames(evidence).filter(({ head, taskId }) => head?.isStream && !taskId);
  if (streamed.length === 0) return cannotApply('with a JSON response or a task, frames need the GET stream');
  const here = "this frame, on the call's own stream";
  const onGet = failed(everyFrame(streamed, ({ via }) => via === 'get' && here, ...ON_THE_GET_STREAM));
  if (onGet) return { ...onGet, basis: should(client, 'streams') };
  // Where the tokens are mixed up, a frame only seems to be on the wrong stream.
  const tokensRight = !failed(everyFrame(evidence.alone, ownToken)) && !failed(everyFrame(evidence.together, rises));
  return everyFrame(tokensRight ? evidence.together : [], ({ astray }) => !!astray && here, ON_ANOTHER_STREAM);
}

export function live(evidence: Evidence): Verdict {
  const calls = callsWithFrames(evidence);
  const quickest = Math.min(...calls.map(({ result }) => result?.at ?? 0));
  const fewest = Math.min(...calls.map(({ frames }) => frames.length));
  if (calls.length === 0 || fewest < 2 || quickest < SLOW_ENOUGH_MS) {
    return cannotShow(
      `a call took ${Math.round(quickest)} ms and sent ${fewest} ${fewest === 1 ? 'frame' : 'frames'}; ` +
        `give the tool arguments that make it run for over ${SLOW_ENOUGH_MS} ms and send two frames or more`,
    );
  }
  const held = calls.filter(({ frames, result }) => {
    const end = result?.at ?? 0;
    return end - (frames[0]?.at ?? 0) < Math.min(100, end / 10);
  });
  // A stall can bunch the frames of one call, or part them from its result, so most calls decide.
  const narrow = quickest < AMPLE_MS;
  if (!held[0] || 2 * held.length <= calls.length) return { ...pass(), narrow };
  return { ...everyFrame(held, () => 'this frame, while the call runs', heldBack(held[0])), narrow };
}
