/** Rewrites what sessions expect, after a change that was meant. */
import { readFileSync, writeFileSync } from 'node:fs';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { rewrite } from '../files/rewrite.js';
import { judgedEvents } from '../replay/expected.js';
import { conditionsOf, type Playback, upstreamsOf, wrongCounts } from '../replay/judge.js';
import { replay } from '../replay/replay.js';
import { listFiles } from '../replay/fixtures.js';
import { printable } from '../report/escape.js';
import type { Redactor } from '../report/redact.js';
import type { Findings } from '../report/types.js';
import type { Plan } from '../run/plan.js';
import { applyWaivers } from '../run/waivers.js';
import { redactorFor } from '../server/secrets.js';
import { type NamedSession, parseSession } from '../session/load.js';
import type { Session } from '../session/schema.js';
import { expectsOutcome, isFrames } from '../session/steps.js';
import { type Json, objectOf } from '../wire/messages.js';
import { updatedRequests } from './requests.js';
import { updatedSteps } from './steps.js';

/** Why the session must not come to expect this, if it must not. What follows a result or a cancel is never written. */
function objection(playback: Playback): string | undefined {
  const { session, stage, played } = playback;
  if (played.broken) return 'the server did not get through the session';
  const [wrong] = wrongCounts(playback);
  if (wrong) return `the server breaks the rule ${wrong.rule}`;
  const byHand = 'If that is meant, change the session by hand';
  for (const [i, { steps }] of session.calls.entries()) {
    const made = played.calls[i];
    if (expectsOutcome(steps, 'ok') && made?.result && made.result.outcome !== 'ok')
      return `a call now fails. ${byHand}`;
    const silent = stage.delivery !== 'dropped' && steps.some(isFrames) && made?.frames.length === 0;
    if (silent) return `a call now sends no frames. ${byHand}`;
  }
  return undefined;
}

/** Puts back what was filled in, and takes out credentials, in the texts that the file did not hold before. */
function withPlaceholders<T>(value: T, source: string, places: Record<string, string>, redactor: Redactor): T {
  const revive = (_: string, each: unknown): unknown => {
    if (typeof each !== 'string') return each;
    const text = Object.entries(places).reduce((rest, [name, place]) => rest.replaceAll(place, `{${name}}`), each);
    return source.includes(text) ? text : redactor.text(text);
  };
  return JSON.parse(JSON.stringify(value), revive) as T;
}

/** Changes a session's data to expect this playback. */
function updatedSession(data: Session, playback: Playback): Session {
  const { session, stage, played, folder } = playback;
  for (const [i, call] of data.calls.entries()) {
    const [steps = [], made] = [session.calls[i]?.steps, played.calls[i]];
    if (!made) continue;
    const end = made.cancelledAt ?? Infinity;
    const events = judgedEvents(steps, made, conditionsOf(playback)).filter(
      ({ kind, at }) => kind === 'result' || at <= end,
    );
    call.steps = updatedSteps(steps, events, stage.delivery !== 'dropped');
  }
  for (const { path, script, seen } of upstreamsOf(playback)) {
    const holder = path.reduce((parent, key) => objectOf(parent[key]), data as Json);
    if (script.requests) holder.requests = updatedRequests(script.requests, seen);
  }
  if (data.files_after) data.files_after = listFiles(folder);
  return data;
}

interface Draft {
  before: string;
  after: string;
  /** It comes from a cell that carries frames, so it is the one to keep. */
  whole: boolean;
}

const hunksOf = (file: string, { before, after }: Draft): string[] =>
  createTwoFilesPatch(file, file, before, after, undefined, undefined, { context: 2, headerOptions: FILE_HEADERS_ONLY })
    .trimEnd()
    .split(/\r?\n/)
    .map(printable);

/** Replays, and rewrites each failed session that then passes in every cell. `say` gets the differences. */
export async function replayAndUpdate(plan: Plan, say: (text: string) => void): Promise<Findings> {
  const redactor = redactorFor(plan.servers);
  const drafts = new Map<string, Draft>();
  const objections = new Map<string, string>();
  const first = await replay(plan, (name, playback, places) => {
    const { file } = plan.sessions.find((session) => session.name === name) as NamedSession;
    const objected = objection(playback);
    if (objected) objections.set(name, objected);
    if (objected || drafts.get(name)?.whole) return;
    const before = readFileSync(file, 'utf8');
    const after = rewrite(before, /\.json$/i.test(file), (data) =>
      withPlaceholders(updatedSession(data as Session, playback), before, places, redactor),
    );
    if (after !== before) drafts.set(name, { before, after, whole: playback.stage.delivery !== 'dropped' });
  });

  const failedIn = ({ outcomes }: Findings): string[] => {
    const copies = outcomes.map((outcome) => ({ ...outcome }));
    applyWaivers(
      plan.waivers.filter(({ rule }) => rule),
      copies,
    );
    return copies.filter(({ status }) => status === 'fail' || status === 'unjudged').map(({ row }) => row);
  };
  const waived = plan.waivers.map(({ session }) => session);
  const failed = plan.sessions.filter(({ name }) => failedIn(first).includes(name) && !waived.includes(name));
  const sessions = failed.flatMap(({ name, file }) => {
    const draft = drafts.get(name);
    return draft && !objections.has(name) ? { ...parseSession(draft.after, file), name, file } : [];
  });
  const second = await replay({ ...plan, sessions });
  const updated = sessions.map(({ name }) => name).filter((name) => !failedIn(second).includes(name));

  for (const { name, file } of failed) {
    const draft = drafts.get(name);
    if (draft && updated.includes(name)) {
      writeFileSync(file, draft.after);
      say(['', `Updated ${printable(name)}:`, ...hunksOf(file, draft)].join('\n'));
    } else {
      const why = draft
        ? 'rewritten, it still fails. If its frames depend on time, match them loosely with a `frames` step'
        : 'the server breaks a rule, asks a new question, or did not get through the session';
      say(`\nNot updated ${printable(name)}: ${objections.get(name) ?? why}.`);
    }
  }
  const isUpdated = ({ row = '' }: { row?: string }): boolean => updated.includes(row);
  const merged = <T extends { row?: string }>(older: T[], newer: T[]): T[] => [
    ...older.filter((each) => !isUpdated(each)),
    ...newer.filter(isUpdated),
  ];
  return {
    ...first,
    outcomes: merged(first.outcomes, second.outcomes),
    timelines: merged(first.timelines, second.timelines),
  };
}
