import type { LoggedRequest } from '../../src/stand-in/index.js';
import { risesInRequest, withinTotal } from '../check/frame-rules.js';
import { callTitle, comparison, describe, quote, resultText } from '../report/describe.js';
import { lostFrames, missedCancel, ON_ANOTHER_STREAM, ON_THE_GET_STREAM } from '../report/hints.js';
import type { Comparison, RuleId, Verdict } from '../report/types.js';
import type { Session, SessionCall, UpstreamScript } from '../session/schema.js';
import { expectsOutcome, isFrames, isStep } from '../session/steps.js';
import { compareCall, type Conditions } from './expected.js';
import type { Played, Stage } from './play.js';
import { compareRequests, IDENTITY_LOOKUPS, withoutIgnored } from './requests.js';
import { listFiles } from './fixtures.js';

/** One playing of a session, and what it left behind. */
export interface Playback {
  session: Session;
  stage: Stage;
  played: Played;
  inFlightMs: number;
  /** What the stand-ins saw: GitLab, and each other upstream by its variable. */
  requests: { gitlab: LoggedRequest[]; upstreams: Record<string, LoggedRequest[]> };
  folder: string;
  log: string | undefined;
}

/** The rules that a session holds a server to without naming them. Their waivers hold for it as they do for `check`. */
const IMPLIED_RULES: RuleId[] = [
  'increasing',
  'within-total',
  'own-stream',
  'none-after-cancel',
  'task-stays-ended',
  'json-rpc-only',
  'message-shape',
];

export const titleOf = (call: SessionCall, index: number): string =>
  `call ${index + 1}, ${callTitle({ name: 'tool' in call ? call.tool : call.action, token: call.token })}`;

export const conditionsOf = ({ stage, inFlightMs }: Playback, excused: RuleId[] = []): Conditions => ({
  delivery: stage.delivery,
  era: stage.client.era,
  inFlightMs,
  excused,
});

interface ScriptedUpstream {
  name: string;
  /** Where its script stands in the session. */
  path: string[];
  script: UpstreamScript;
  /** The requests that count. */
  seen: LoggedRequest[];
}

export function upstreamsOf({ session: { gitlab, upstreams = {} }, requests }: Playback): ScriptedUpstream[] {
  const others = Object.entries(upstreams).map(([name, script]) => {
    const seen = (requests.upstreams[name] ?? []).map((each) => ({ ...each, path: each.url.split('?')[0] ?? '' }));
    return { name, path: ['upstreams', name], script, seen: withoutIgnored(script.ignore, seen) };
  });
  if (!gitlab) return others;
  const seen = withoutIgnored([...IDENTITY_LOOKUPS, ...gitlab.ignore], requests.gitlab);
  return [{ name: 'GitLab', path: ['gitlab'], script: gitlab, seen }, ...others];
}

function compareCounts(expected: Record<string, number>, actual: Record<string, number>): Comparison['lines'] {
  const show = (name: string, count?: number): string =>
    count === undefined ? '(nothing)' : `${quote(name)}: ${count}`;
  return Object.keys({ ...expected, ...actual }).map((name) => ({
    expected: show(name, expected[name]),
    actual: show(name, actual[name]),
    same: expected[name] === actual[name],
  }));
}

/** The first frame that falls back, and the first that passes its total, whatever the session expects. */
export function wrongCounts({ stage, played }: Playback): { rule: RuleId; text: string }[] {
  const tests = [
    ['increasing', risesInRequest(stage.client)],
    ['within-total', withinTotal],
  ] as const;
  return tests.flatMap(([rule, test]) => {
    const wrong = played.calls.flatMap((call) =>
      call.frames.flatMap((frame, i, frames) => {
        const wanted = test(frame, call, frames[i - 1]);
        return wanted ? { rule, text: `expected ${wanted}, and got ${describe(frame)}` } : [];
      }),
    );
    return wrong.slice(0, 1);
  });
}

function compare(playback: Playback, excused: RuleId[]): Verdict {
  const { session, stage, played, folder } = playback;
  const { files_after, get_status, log } = session;
  const { faults, getStatus = 0 } = stage.client;
  const linesWith = (text: string): [string, number] => [
    text,
    playback.log?.split('\n').filter((line) => line.includes(text)).length ?? 0,
  ];
  type Side = [string, Comparison['lines'] | undefined];
  const sides: Side[] = [
    ...session.calls.map((call, i): Side => [
      titleOf(call, i),
      compareCall(call.steps, played.calls[i], conditionsOf(playback, excused)),
    ]),
    ...upstreamsOf(playback).map(({ name, script, seen }): Side => [
      `${name}'s requests`,
      compareRequests(script.requests, seen),
    ]),
    ['files and their sizes', files_after && compareCounts(files_after, listFiles(folder))],
    ["lines in the server's log", log && compareCounts(log, Object.fromEntries(Object.keys(log).map(linesWith)))],
    ['HTTP status', get_status ? compareCounts({ GET: get_status }, { GET: getStatus }) : undefined],
  ];
  const comparisons = sides.flatMap(([title, lines = []]) =>
    lines.every(({ same }) => same) ? [] : comparison(title, lines),
  );
  // A session of version 1 is held only to the counts that it states.
  const counts = session.version > 1 ? wrongCounts(playback) : [];
  const breaches = [...faults, ...counts].filter(({ rule }) => !excused.includes(rule)).slice(0, 3);
  const notes = [...played.notes, ...breaches.map(({ rule, text }) => `${rule}: ${text}`)];
  return { status: notes.length + comparisons.length > 0 ? 'fail' : 'pass', notes, comparisons };
}

function hints({ session, stage: { client, delivery }, played: { calls, broken } }: Playback): string[] {
  if (delivery === 'dropped' || broken) return [];
  const frames = calls.flatMap((call) => (call.taskId ? [] : call.frames));
  const silent = calls.find((call, i) => session.calls[i]?.steps.some(isFrames) && call.result?.outcome === 'ok');
  const late = calls.some((call) => call.frames.some(({ at }) => at > (call.cancelReadAt ?? Infinity)));
  return [
    delivery === 'post' && frames.some(({ via }) => via === 'get') ? ON_THE_GET_STREAM : [],
    frames.some(({ astray }) => astray) ? ON_ANOTHER_STREAM : [],
    (frames.length === 0 && silent && lostFrames(client, silent)) || [],
    late ? missedCancel(client) : [],
  ].flat();
}

/** A comparison has one line for a result, which is too little for a traceback. */
function tracebacks({ session, played }: Playback): string[] {
  return played.calls.flatMap(({ result }, i) => {
    if (!result || result.outcome === 'ok' || expectsOutcome(session.calls[i]?.steps ?? [], result.outcome)) return [];
    const text = resultText(result);
    return text.includes('\n') ? `Call ${i + 1} failed. The server said:\n${text}` : [];
  });
}

/** What a pass leaves open. */
function caveats(playback: Playback): string[] {
  const { session, stage, played } = playback;
  const aborts = session.calls.some(({ steps }) => steps.some(isStep('aborted')));
  const watched = aborts || upstreamsOf(playback).some(({ script }) => script.requests);
  if (watched || played.calls.every(({ cancelledAt }) => cancelledAt === undefined)) return [];
  const seen = stage.client.cancelsByClosing
    ? 'the cancel closed the stream, so not even silence was seen'
    : 'only silence was seen after the cancel';
  return [`${seen}; to prove that the work stops, list an upstream's requests`];
}

export function judge(playback: Playback): Verdict {
  const verdict = compare(playback, []);
  if (verdict.status === 'pass') return { ...verdict, notes: caveats(playback) };
  const passes = (excused: RuleId[]): boolean => compare(playback, excused).status === 'pass';
  const needed = (rule: RuleId): boolean => !passes(IMPLIED_RULES.filter((other) => other !== rule));
  const breaches = passes(IMPLIED_RULES) ? IMPLIED_RULES.filter(needed) : [];
  const cause = breaches.length > 0 ? [`All that is wrong is a breach of ${breaches.join(' and ')}.`] : [];
  return {
    ...verdict,
    notes: [...verdict.notes, ...cause, ...tracebacks(playback), ...hints(playback)],
    ...(cause[0] && { breaches }),
    ...(playback.played.broken && { broken: true }),
  };
}
