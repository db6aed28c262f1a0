/** Turns the calls of one cell into a verdict on each rule. */
import type { Verdict } from '../report/types.js';
import type { Call } from '../wire/call.js';
import { cancelCameLate } from './cancel-rules.js';
import { callsWithFrames, type Evidence, onlyTasks, reportsOnce } from './evidence.js';
import type { Examination } from './examine.js';
import { live } from './frame-rules.js';
import { resultText } from '../report/describe.js';
import { lostFrames } from '../report/hints.js';
import { UnansweredForm } from './probe.js';
import { type Rule, rules } from './rules.js';
import { cannotApply, failed } from './verdicts.js';

function failure(call: Call): string {
  const text = call.result ? resultText(call.result) : '';
  const formed = call.all('question').length > 0 || /elicit/i.test(text);
  const advice = formed
    ? 'it uses a form, so check --answers, or "answers" in the config file'
    : "check the tool's name and arguments";
  return `the call failed; ${advice}. The server said:\n${text}`;
}

/** Why the calls prove nothing good, if they do not. `reportsElsewhere` if the tool sent frames in another cell. */
function reasonsNotToJudge(evidence: Evidence, reportsElsewhere?: string): string[] {
  const { alone, clients } = evidence;
  if (reportsOnce(evidence)) return ['only the first call sent frames; choose a tool that does its work every time'];
  const failing = alone.find(({ result }) => result && result.outcome !== 'ok');
  if (failing) return [failure(failing)];
  if (callsWithFrames(evidence).length > 0 || onlyTasks(evidence)) return [];
  const hint = alone[0] && lostFrames(clients[0], alone[0]);
  if (reportsElsewhere) return [`no frames came, though the tool sends them on ${reportsElsewhere}`, hint ?? []].flat();
  if (hint) return ['no frames came. If the tool reports progress, the transport has lost them', hint];
  return ['the tool sent no frames; choose a tool that reports progress'];
}

export function judge({ evidence, breakdown }: Examination, rule: Rule, reportsElsewhere?: string): Verdict {
  const notes = breakdown ? [breakdown.message] : reasonsNotToJudge(evidence as Evidence, reportsElsewhere);
  if (!evidence) return { status: 'unjudged', notes };
  const verdict = { basis: rule.basis(evidence.clients[0], evidence), ...rule.judge(evidence) };
  // A fault that was seen stands, whatever happened next. Calls cut short, or not repeated, cannot be compared.
  if (failed(verdict) && !(rule.compares && (breakdown || reportsOnce(evidence)))) return verdict;
  if (notes.length > 0) return { status: 'unjudged', notes };
  return onlyTasks(evidence) && !rule.frameless ? cannotApply('in this revision a task has no frames') : verdict;
}

/** What a server shows when it mixes up the calls of different clients. */
const MIX_UPS = ['token-echo', 'no-token-no-frames', 'increasing', 'within-total', 'none-after-result'];

/** A sign that calls made side by side got in each other's way, so that they must be made again one by one. */
export function disturbance({ evidence, breakdown }: Examination, shared: boolean): string | undefined {
  if (breakdown instanceof UnansweredForm) return undefined;
  if (breakdown || !evidence) return breakdown?.message.split('\n')[0];
  const { alone, together, tokenless } = evidence;
  const calls = [...alone, ...together];
  if ([...calls, tokenless].some((call) => call?.result?.outcome !== 'ok')) return 'a call failed';
  if (new Set(calls.map(({ frames }) => frames.length > 0)).size > 1) return 'only some calls got frames';
  if (cancelCameLate(evidence)) return 'the cancel came too late';
  const liveness = live(evidence);
  if (failed(liveness) && liveness.narrow) return 'a short call may have been stalled';
  const mixUp = shared && rules.find(({ id, judge }) => MIX_UPS.includes(id) && failed(judge(evidence)));
  return mixUp ? `${mixUp.id} failed` : undefined;
}
