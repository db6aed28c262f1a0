/** Judges every tool on every server, in every revision. */
import pLimit from 'p-limit';
import { timelineOf } from '../report/describe.js';
import { placeName } from '../report/report.js';
import type { Cell, Findings, Outcome, Verdict } from '../report/types.js';
import { type Plan, unspoken } from '../run/plan.js';
import { transportOf } from '../session/modes.js';
import { UnspokenRevision } from '../wire/wire.js';
import { callsWithFrames } from './evidence.js';
import { type Examination, examine, type Subject } from './examine.js';
import { disturbance, judge } from './judge.js';
import { SIDE_BY_SIDE } from './probe.js';
import { rules } from './rules.js';

interface Examined extends Subject, Examination {
  cell: Cell;
  /** Why its calls were made again. */
  disturbed?: string;
}

function cellOf({ server, tool, revision }: Subject): Cell {
  return { server: server.name, mode: transportOf(server.mode), revision, tool: tool.label };
}

/** First all at once, which is quick. Then one by one, for the cells where that is the only way to be sure. */
async function examineAll(plan: Plan, subjects: Subject[]): Promise<Examined[]> {
  const cellsAtOnce = Math.floor(plan.jobs / SIDE_BY_SIDE.length);
  const limit = pLimit(Math.max(1, cellsAtOnce));
  const quick = await Promise.all(
    subjects.map(async (subject) => {
      // An upstream on a fixed port cannot tell whose request it sees.
      const alone = cellsAtOnce === 0 || subject.server.upstreams.some(({ url, port }) => url && port);
      return alone ? undefined : limit(() => examine(plan, subject, true));
    }),
  );
  const all: Examined[] = [];
  for (const [i, subject] of subjects.entries()) {
    const first = quick[i];
    const refused = first?.breakdown instanceof UnspokenRevision;
    const disturbed = first && !refused ? disturbance(first, 'url' in subject.server.target) : undefined;
    const examination = first && !disturbed ? first : await examine(plan, subject, false);
    all.push({ ...subject, ...examination, cell: cellOf(subject), disturbed });
  }
  return all;
}

function outcomesOf(plan: Plan, examined: Examined, all: Examined[]): Outcome[] {
  const { cell, evidence, breakdown, disturbed, revision } = examined;
  const elsewhere = all.find(
    (other) => other.tool === examined.tool && other.evidence && callsWithFrames(other.evidence)[0],
  );
  const spoken = evidence?.clients[0].revision;
  const remarks = [
    spoken !== revision && `the server offered ${spoken} in place of ${revision}, so that was judged`,
    disturbed && `side by side, the calls were disturbed (${disturbed}), so they were made again one by one`,
  ].filter((remark) => typeof remark === 'string');
  return rules.map((rule) => {
    const verdict: Verdict =
      breakdown instanceof UnspokenRevision
        ? unspoken(plan, breakdown)
        : judge(examined, rule, elsewhere && placeName(elsewhere.cell));
    return { row: rule.id, cell, ...verdict, notes: [...verdict.notes, ...(verdict.status === 'pass' ? remarks : [])] };
  });
}

export async function check(plan: Plan): Promise<Findings> {
  const subjects = plan.tools.flatMap((tool) =>
    plan.servers.flatMap((server) => plan.revisions.map((revision) => ({ server, tool, revision }))),
  );
  const all = await examineAll(plan, subjects);
  return {
    rows: all.length > 0 ? rules.map(({ id, title }) => ({ kind: 'rule', id, title })) : [],
    cells: all.map(({ cell }) => cell),
    outcomes: all.flatMap((examined) => outcomesOf(plan, examined, all)),
    timelines: all.flatMap(({ evidence, cell }) =>
      (evidence?.clients ?? []).flatMap(({ calls }) => calls.map((call) => timelineOf(call, cell))),
    ),
  };
}
