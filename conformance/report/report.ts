/** What `check` and `replay` find, in the one form that every report is made from. */
import type { Call, Happening } from '../wire/call.js';

/** `n/a` cannot apply here; `unjudged` should have been judged and could not be. Neither is a pass. */
export type Status = 'pass' | 'fail' | 'waived' | 'n/a' | 'unjudged';

export interface Cell {
  mode: string;
  revision: string;
  surface?: string;
}

/** A rule or a session. */
export interface Row {
  id: string;
  title: string;
  level?: string;
  source?: string;
}

export interface Comparison {
  title: string;
  lines: { expected: string; actual: string; same: boolean }[];
}

export interface Verdict {
  status: Status;
  notes: string[];
  comparisons?: Comparison[];
}

export interface Outcome extends Verdict {
  row: string;
  cell: Cell;
}

export interface Timeline {
  /** The session that made the call. The calls of `check` serve all its rules. */
  row?: string;
  cell: Cell;
  title: string;
  events: { at: number; kind: string; text: string }[];
}

export interface Report {
  command: 'check' | 'replay';
  target: string;
  seconds: number;
  rows: Row[];
  cells: Cell[];
  outcomes: Outcome[];
  timelines: Timeline[];
}

export const STATUSES: Record<Status, { mark: string; words: string }> = {
  pass: { mark: '✓', words: 'passed' },
  fail: { mark: '✗', words: 'failed' },
  waived: { mark: 'w', words: 'waived' },
  'n/a': { mark: '·', words: 'cannot apply' },
  unjudged: { mark: '?', words: 'not judged' },
};

export const count = ({ outcomes }: Pick<Report, 'outcomes'>, status: Status): number =>
  outcomes.filter((outcome) => outcome.status === status).length;

export function exitCode(report: Report): 0 | 1 | 2 {
  if (count(report, 'fail') > 0) return 1;
  return count(report, 'unjudged') > 0 || count(report, 'pass') === 0 ? 2 : 0;
}

export const verdictOf = (report: Report): string =>
  (['Conforms', 'Does not conform', 'Could not be judged'] as const)[exitCode(report)];

export function summaryOf(report: Report): string {
  const counts = Object.entries(STATUSES).map(([status, { words }]) => [count(report, status as Status), words]);
  const shown = counts.filter(([number]) => number).map((pair) => pair.join(' '));
  return `${shown.join(', ')} (${report.seconds.toFixed(1)} s)`;
}

export const cellName = ({ mode, revision, surface }: Cell): string =>
  [mode, revision, surface].filter(Boolean).join(' ');

export function groupBy<T>(items: T[], key: (item: T) => string): [T, ...T[]][] {
  const groups = new Map<string, [T, ...T[]]>();
  for (const item of items) if (!groups.get(key(item))?.push(item)) groups.set(key(item), [item]);
  return [...groups.values()];
}

/** A server's text, with nothing left that a terminal, an XML parser or a reader's eye would act on. */
export const printable = (text: string): string =>
  text.replace(
    /[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Bidi_Control}\ufffe\uffff]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

/** Text for XML and HTML, inside an element or an attribute. */
export const markup = (text: string): string =>
  printable(text).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);

const QUOTED_CHARACTERS = 300;

export function quote(value: unknown): string {
  const text = JSON.stringify(value) ?? 'none';
  return text.length > QUOTED_CHARACTERS ? `${text.slice(0, QUOTED_CHARACTERS)}…` : text;
}

export function describe(event: Happening): string {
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
    case 'result':
      return `result ${event.outcome} ${quote(event.text)}`;
  }
}

const TIMELINE_ENDS = 100;

export function timelineOf({ spec, events }: Call, cell: Cell, title: string, row?: string): Timeline {
  const left = events.length - 2 * TIMELINE_ENDS;
  const kept = left > 0 ? events.toSpliced(TIMELINE_ENDS, left) : events;
  const shown: Timeline['events'] = kept.map((e) => ({ at: Math.round(e.at), kind: e.kind, text: describe(e) }));
  const gap = { at: shown[TIMELINE_ENDS]?.at ?? 0, kind: 'gap', text: `${left} more events` };
  if (left > 0) shown.splice(TIMELINE_ENDS, 0, gap);
  return { row, cell, title: `${title}, token ${quote(spec.token)}`, events: shown };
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
