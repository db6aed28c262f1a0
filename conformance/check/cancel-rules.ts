/** What may follow a cancel. */
import type { Verdict } from '../report/types.js';
import type { Call, Frame, UpstreamRequest } from '../wire/call.js';
import { callsWithFrames, type Evidence, workFrames } from './evidence.js';
import { IGNORED_CANCEL, missedCancel } from '../report/hints.js';
import { AMPLE_MS, cannotApply, cannotShow, everyEvent, everyFrame, failed, pass } from './verdicts.js';

const isFinal = ({ progress, total }: Frame): boolean => total !== undefined && progress === total;

const firstFrameAt = (call: Call): number => workFrames(call)[0]?.at ?? 0;
const frameSpan = (call: Call): number => (call.frames.at(-1)?.at ?? 0) - firstFrameAt(call);

/**
 * For how long after its first frame the tool goes on reporting. The median is proof against one stalled call, and the
 * control against a tool that has become quicker since.
 */
function usualSpan(evidence: Evidence): number {
  const spans = callsWithFrames(evidence).map((call) => (workFrames(call).length > 0 ? frameSpan(call) : 0));
  const median = spans.toSorted((a, b) => a - b)[Math.floor((spans.length - 1) / 2)] ?? 0;
  const { control } = evidence;
  return control?.result?.outcome === 'ok' && !control.stalled ? Math.min(median, frameSpan(control)) : median;
}

const isSlowEnough = (evidence: Evidence): boolean => usualSpan(evidence) > 1.5 * evidence.inFlightMs;

/** The tool is slow enough, but a stall let it finish before the cancel could take effect. */
export function cancelCameLate(evidence: Evidence): boolean {
  const { cancelled: call, control, inFlightMs } = evidence;
  if (!call || !isSlowEnough(evidence)) return false;
  const limit = call.inFlightUntil(inFlightMs);
  // On a loaded machine the other calls may have been slower than this one, so its frames count as well as the time.
  const all = Math.min(...callsWithFrames(evidence).flatMap(({ result, frames }) => (result ? frames.length : [])));
  const unawareUntil = call.stalled || control?.stalled ? limit : (call.cancelledAt ?? limit);
  const finished = call.frames.filter(({ at }) => at <= unawareUntil).length >= all;
  return finished || limit >= firstFrameAt(call) + usualSpan(evidence);
}

/** The server took several steps before it read the cancel, and none after: it is stalled, or does not read as it works. */
export function workedBeforeReadingCancel({ cancelled: call, inFlightMs }: Evidence): boolean {
  const lastAt = call?.frames.at(-1)?.at ?? 0;
  return !!call && lastAt > call.inFlightUntil(inFlightMs) && lastAt <= (call.cancelReadAt ?? 0) + inFlightMs;
}

/** The final frame came right after the cancel. Either the cancel brought it on, or the tool has become quicker. */
export function endedInFlight(evidence: Evidence): boolean {
  const { cancelled: call, inFlightMs } = evidence;
  const final = call?.frames.find(isFinal);
  if (!call || !final || !isSlowEnough(evidence) || cancelCameLate(evidence)) return false;
  return final.at > (call.cancelledAt ?? Infinity) && final.at <= call.inFlightUntil(inFlightMs);
}

const CANCELLED_TOO_LATE = cannotShow(
  'the call was all but over when the server read the cancel; give the tool more to do',
);

/** Judges the cancelled call, if the uncancelled ones show that frames were still to come. */
function judgeIfConclusive(evidence: Evidence, judge: (call: Call) => Verdict): Verdict {
  const { clients, cancelled, inFlightMs } = evidence;
  if (clients[0].cancelsByClosing) return cannotApply('closing the stream is the cancel here, so no frame can follow');
  if (!cancelled || !isSlowEnough(evidence)) {
    return cannotShow(
      `the frames span ${Math.round(usualSpan(evidence))} ms, too little to cancel between them; ` +
        `give the tool arguments that make it report for over ${1.5 * inFlightMs} ms`,
    );
  }
  if (cancelled.cancelRefused && !cancelCameLate(evidence))
    return cannotShow(`the server would not cancel the task (${cancelled.cancelRefused}); let it`);
  const narrow = usualSpan(evidence) < Math.max(AMPLE_MS, 3 * inFlightMs);
  return failed(judge(cancelled)) ?? (cancelCameLate(evidence) ? CANCELLED_TOO_LATE : { ...pass(), narrow });
}

export function noneAfterCancel(evidence: Evidence): Verdict {
  const [client] = evidence.clients;
  const verdict = judgeIfConclusive(evidence, (call) => {
    const limit = call.inFlightUntil(evidence.inFlightMs);
    return everyEvent(
      [call],
      (event) => {
        if (event === call.cancelReply) return client.era === 2026 && 'no reply';
        return (event.kind === 'frame' || event.kind === 'result') && event.at > limit && `no ${event.kind}`;
      },
      missedCancel(client)[0] ??
        (call.cancelReply && client.era === 2026
          ? 'In this revision a cancelled request gets no reply at all.'
          : IGNORED_CANCEL),
    );
  });
  if (verdict.status !== 'pass' || evidence.watchesUpstream) return verdict;
  return { ...verdict, notes: ['only silence was seen; an SDK may hide the frames of work that goes on'] };
}

export function noFinalAfterCancel(evidence: Evidence): Verdict {
  // Where the total grows with the count, a frame that reaches it need not be the last.
  const hasFinal = ({ frames }: Call): boolean => frames.findIndex(isFinal) === frames.length - 1;
  if (!callsWithFrames(evidence).every(hasFinal)) {
    return cannotApply('the tool has no final frame: one that comes last, and alone reaches the total');
  }
  return judgeIfConclusive(evidence, (call) => {
    // After a stall, the final frame may have been due before the server could read the cancel.
    const limit = cancelCameLate(evidence) ? call.inFlightUntil(evidence.inFlightMs) : (call.cancelledAt ?? Infinity);
    const notes = missedCancel(evidence.clients[0]);
    return everyFrame([call], (frame) => isFinal(frame) && frame.at > limit && 'no frame', ...notes);
  });
}

/** Two calls may work on different ids, so a segment with a digit stands for any. */
const routeOf = ({ request }: UpstreamRequest): string => request.replace(/\/[^/]*\d[^/]*/g, '/*');

export function workStops(evidence: Evidence): Verdict {
  const { cancelled: call, inFlightMs } = evidence;
  if (!evidence.watchesUpstream) {
    return cannotApply(
      'no upstream is watched, so nothing shows that a cancel stops the work; see --upstream, or "upstreams" in the config file',
    );
  }
  const [usual] = callsWithFrames(evidence);
  const busyFor = (usual?.all('upstream').at(-1)?.at ?? 0) - (usual ? firstFrameAt(usual) : 0);
  if (!call || !usual || busyFor <= 1.5 * inFlightMs) {
    return cannotShow(
      `the tool used no watched upstream later than ${1.5 * inFlightMs} ms after its first frame; ` +
        'check that the server reads that variable, and give the tool more to do',
    );
  }
  // A request that the tool never makes otherwise is clean-up. One under way may end, unless that finishes the work.
  const routes = new Set(usual.all('upstream').map(routeOf));
  const answered = (each: Call): number =>
    each.all('upstream').filter((event) => event.state === 'answered' && routes.has(routeOf(event))).length;
  const limit = (call.cancelReadAt ?? Infinity) + inFlightMs;
  const verdict = everyEvent(
    [call],
    (event) => {
      if (event.kind !== 'upstream' || event.at <= limit || !routes.has(routeOf(event))) return false;
      if (event.state === 'sent') return 'no request';
      return event.state === 'answered' && answered(call) >= answered(usual) && `${event.request} aborted`;
    },
    "The work went on after the cancel. Pass the handler's abort signal on to what it calls.",
    ...missedCancel(evidence.clients[0]),
  );
  return (
    failed(verdict) ??
    (limit < firstFrameAt(call) + busyFor ? { ...pass(), narrow: busyFor < AMPLE_MS } : CANCELLED_TOO_LATE)
  );
}
