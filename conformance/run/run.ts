import { check } from '../check/check.js';
import { groupBy } from '../common/lists.js';
import { replay } from '../replay/replay.js';
import type { Redactor } from '../report/redact.js';
import { serverName } from '../report/report.js';
import type { Findings, Outcome, Report } from '../report/types.js';
import { redactorFor } from '../server/secrets.js';
import { describeTarget } from '../server/server.js';
import type { Plan } from './plan.js';
import { applyWaivers } from './waivers.js';

/** A server may lack some revisions. One that lacks them all has not been judged, however the others fared. */
function requireSomeRevision(outcomes: Outcome[]): void {
  for (const own of groupBy(outcomes, ({ cell }) => serverName(cell))) {
    const refusals = own.filter(({ unspoken }) => unspoken);
    const lacked = new Set(refusals.map(({ cell }) => cell.revision));
    if (own.every(({ cell }) => lacked.has(cell.revision))) for (const each of refusals) each.status = 'unjudged';
  }
}

/** Takes credentials out of every text that may come from a server. */
function redact({ outcomes, timelines }: Pick<Findings, 'outcomes' | 'timelines'>, redactor: Redactor): void {
  for (const outcome of outcomes) {
    outcome.notes = outcome.notes.map((note) => redactor.text(note));
    outcome.comparisons &&= redactor.value(outcome.comparisons);
  }
  for (const timeline of timelines) {
    timeline.title = redactor.text(timeline.title);
    timeline.events = redactor.value(timeline.events);
  }
}

/** Judges the tools, then the sessions. `replaying` is the way to do the latter. */
export async function run(
  command: Report['command'],
  plan: Plan,
  replaying: (plan: Plan) => Promise<Findings> = replay,
): Promise<Report> {
  const start = performance.now();
  const parts = [await check(plan), await replaying(plan)];
  const outcomes = parts.flatMap((part) => part.outcomes);
  requireSomeRevision(outcomes);
  const staleWaivers = applyWaivers(plan.waivers, outcomes);
  const redactor = redactorFor(plan.servers);
  const timelines = parts.flatMap((part) => part.timelines);
  redact({ outcomes, timelines }, redactor);
  const targets = plan.servers.map(
    ({ name, target, written = describeTarget(target) }) => (name ? `${name}: ` : '') + written,
  );
  return {
    command,
    target: plan.ownServer ? 'gitlab-mcp' : redactor.text(targets.join('; ')),
    seconds: (performance.now() - start) / 1000,
    rows: parts.flatMap((part) => part.rows),
    cells: parts.flatMap((part) => part.cells),
    outcomes,
    timelines,
    staleWaivers,
  };
}
