import type { LoggedRequest } from '../../src/stand-in/index.js';
import { comparison, type Comparison, quote, type Verdict } from '../report/report.js';
import type { Session } from '../session/schema.js';
import { compareCall } from './expected.js';
import type { Played, Stage } from './play.js';
import { compareRequests } from './requests.js';
import { listFiles } from './stage.js';

export interface Aftermath {
  requests: LoggedRequest[];
  folder: string;
  log: string | undefined;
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

export function judge(session: Session, { client, delivery }: Stage, played: Played, after: Aftermath): Verdict {
  const { gitlab, files_after, get_status, log } = session;
  const linesWith = (text: string): [string, number] => [
    text,
    after.log?.split('\n').filter((line) => line.includes(text)).length ?? 0,
  ];
  const sides: [string, Comparison['lines'] | undefined][] = [
    ...session.calls.map((call, i): [string, Comparison['lines']] => [
      `call ${i + 1}, ${'tool' in call ? call.tool : call.action}, token ${quote(call.token)}`,
      compareCall(call.steps, played.calls[i], delivery),
    ]),
    ["GitLab's requests", gitlab && compareRequests(gitlab, after.requests)],
    ['files and their sizes', files_after && compareCounts(files_after, listFiles(after.folder))],
    ["lines in the server's log", log && compareCounts(log, Object.fromEntries(Object.keys(log).map(linesWith)))],
    ['HTTP status', get_status ? compareCounts({ GET: get_status }, { GET: client.getStatus ?? 0 }) : undefined],
  ];
  const comparisons = sides.flatMap(([title, lines = []]) =>
    lines.every(({ same }) => same) ? [] : comparison(title, lines),
  );
  const notes = [...played.notes, ...client.faults.slice(0, 3).map(({ rule, text }) => `${rule}: ${text}`)];
  return { status: notes.length + comparisons.length > 0 ? 'fail' : 'pass', notes, comparisons };
}
