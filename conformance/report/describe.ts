/** Puts calls and their events into words. */
import type { Call, CallSpec, EventData, Result } from '../wire/call.js';
import type { Cell, Comparison, Timeline } from './types.js';

const QUOTED_CHARACTERS = 300;

const shortened = (text: string, most: number): string => (text.length > most ? `${text.slice(0, most)}…` : text);

export const quote = (value: unknown): string => shortened(JSON.stringify(value) ?? 'none', QUOTED_CHARACTERS);

/** Enough for a traceback. */
const RESULT_CHARACTERS = 2000;

export const resultText = ({ text }: Result): string => shortened(text.trim(), RESULT_CHARACTERS);

export function describe(event: EventData): string {
  switch (event.kind) {
    case 'frame': {
      const amount = quote(event.progress) + (event.total === undefined ? '' : `/${quote(event.total)}`);
      return event.message === undefined ? amount : `${amount} ${quote(event.message)}`;
    }
    case 'question':
      return `asks for ${event.fields.join(', ')}: ${quote(event.message)}`;
    case 'answer':
      return `client answers ${event.content ? quote(event.content) : event.action}`;
    case 'cancel':
      return 'client cancels';
    case 'resume':
      return 'client resumes the stream';
    case 'task':
      return `task is ${quote(event.status)}`;
    case 'upstream':
      return `upstream: ${event.request} ${event.state}`;
    case 'result':
      return `result ${event.outcome} ${quote(event.text)}`;
  }
}

const TIMELINE_ENDS = 100;

export const callTitle = ({ name, token }: Pick<CallSpec, 'name' | 'token'>): string =>
  `${name}, token ${quote(token)}`;

export function timelineOf({ spec, events }: Call, cell: Cell, title = callTitle(spec), row?: string): Timeline {
  const left = events.length - 2 * TIMELINE_ENDS;
  const kept = left > 0 ? events.toSpliced(TIMELINE_ENDS, left) : events;
  const shown: Timeline['events'] = kept.map((e) => ({ at: Math.round(e.at), kind: e.kind, text: describe(e) }));
  const gap = { at: shown[TIMELINE_ENDS]?.at ?? 0, kind: 'gap', text: `${left} more events` };
  if (left > 0) shown.splice(TIMELINE_ENDS, 0, gap);
  return { row, cell, title, events: shown };
}

const CONTEXT_LINES = 4;
const SHOWN_LINES = 40;

/** Keeps the lines around the differences, so that a series of a thousand frames does not bury them. */
export function comparison(title: string, all: Comparison['lines']): Comparison {
  const first = all.findIndex(({ same }) => !same);
  const start = first > 2 * CONTEXT_LINES ? first - CONTEXT_LINES : 0;
  const rest = all.length - start - SHOWN_LINES;
  const gap = (n: number): Comparison['lines'] => (n > 0 ? [{ expected: `(${n} more)`, actual: '', same: true }] : []);
  return { title, lines: [...gap(start), ...all.slice(start, start + SHOWN_LINES), ...gap(rest)] };
}
