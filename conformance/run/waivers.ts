import type { Outcome, Waiver } from '../report/types.js';

/** Whether the waiver is for this place. One for a rule holds for the sessions too, unless it names a tool. */
function reaches({ server, tool, revision }: Waiver, { cell }: Outcome): boolean {
  const fits = (wanted: string | undefined, actual: string | undefined): boolean => !wanted || wanted === actual;
  return fits(server, cell.server) && fits(tool, cell.tool) && fits(revision, cell.revision);
}

const names = ({ rule, session }: Waiver, { row, cell }: Outcome): boolean => row === (cell.tool ? rule : session);

/** The waivers that together excuse an outcome: none, if they do not. */
function excusing(waivers: Waiver[], outcome: Outcome): Waiver[] {
  if (outcome.broken || (outcome.status !== 'fail' && !outcome.waivable)) return [];
  const here = waivers.filter((waiver) => reaches(waiver, outcome));
  const own = here.filter((waiver) => names(waiver, outcome));
  if (own.length > 0) return own;
  const byRule = (outcome.breaches ?? []).map((id) => here.filter(({ rule }) => rule === id));
  return byRule.every((found) => found.length > 0) ? byRule.flat() : [];
}

/** Marks the outcomes that are waived, and gives the waivers that have nothing left to excuse. */
export function applyWaivers(waivers: Waiver[], outcomes: Outcome[]): Waiver[] {
  const used = new Set<Waiver>();
  for (const outcome of outcomes) {
    const found = excusing(waivers, outcome);
    if (found.length === 0) continue;
    for (const waiver of found) used.add(waiver);
    outcome.status = 'waived';
    outcome.notes = [...found.flatMap(({ reason }) => (reason ? `Waived: ${reason}` : [])), ...outcome.notes];
  }
  // A waiver may still be needed where a server broke down, a tool was only just slow enough, or a session failed for
  // more than one cause.
  const inDoubt = (waiver: Waiver): boolean =>
    outcomes.some(
      (outcome) =>
        reaches(waiver, outcome) &&
        (names(waiver, outcome)
          ? outcome.status === 'unjudged' || outcome.broken || outcome.narrow
          : !!waiver.rule && !outcome.cell.tool && ['fail', 'unjudged'].includes(outcome.status)),
    );
  return waivers.filter((waiver) => !waiver.mayBeUnused && !used.has(waiver) && !inDoubt(waiver));
}
