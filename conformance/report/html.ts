/** One page with no script and no outside resource. It opens on what needs action; the matrices link to the rest. */
import { groupBy } from '../common/lists.js';
import { markup } from './escape.js';
import { lanes, LEGEND, sideBySide } from './html-calls.js';
import { STYLE } from './html-style.js';
import {
  cellName,
  describeStale,
  failuresOf,
  overallStatus,
  placesOf,
  type Remark,
  remarksOf,
  rowOf,
  serverName,
  STATUSES,
  summaryOf,
  surfacesOf,
  type Table,
  tablesOf,
  verdictOf,
} from './report.js';
import type { Basis, Cell, Outcome, Report, Status, Timeline } from './types.js';

const classOf = (status: Status): string => status.replace('/', '');
const markOf = (status: Status): string => `<span class="${classOf(status)}">${STATUSES[status].mark}</span>`;

/** What follows a note's first line is a server's own text, such as a traceback. */
function note(text: string): string {
  const [first = '', ...rest] = text.replaceAll('\t', '  ').split(/\r?\n/).map(markup);
  return `<p class="note">${first}</p>${rest.length > 0 ? `<pre>${rest.join('\n')}</pre>` : ''}`;
}

function basisOf({ level, source }: Basis): string {
  const link = source.startsWith('https://') ? `<a href="${markup(source)}">${markup(source)}</a>` : markup(source);
  return `<span class="level">${level}</span>${link}`;
}

/** A session has calls of its own. The rules share those of their cell. */
const callsKey = ({ row, cell }: { row?: string; cell: Cell }): string => `${cell.tool ? '' : row}\n${cellName(cell)}`;

class Page {
  private readonly calls: Map<string, Timeline[]>;
  /** The section that tells of each outcome. */
  private readonly anchors = new Map<Outcome, string>();
  private sections = 0;

  constructor(private readonly report: Report) {
    this.calls = new Map(groupBy(report.timelines, callsKey).map((group) => [callsKey(group[0]), group]));
  }

  failure(group: [Outcome, ...Outcome[]]): string {
    const [outcome] = group;
    const { row, status, notes, basis, comparisons = [] } = outcome;
    const { title, source = '' } = rowOf(this.report, outcome);
    return this.section(status === 'fail' ? 'failure' : 'open', group, [
      `<h3>${markOf(status)} ${markup(`${row}: ${title}`)}</h3><p>${markup(placesOf(group))}</p>`,
      `<p class="muted">${basis ? basisOf(basis) : markup(source)}</p>`,
      ...notes.map(note),
      this.lanesOf(outcome),
      ...comparisons.map(sideBySide),
    ]);
  }

  /** Links to the failures told so far, where there are too many to see at once. */
  jumps(): string {
    const failed = [...this.anchors].filter(([{ status }]) => status === 'fail');
    const links = groupBy(failed, ([{ row }]) => row).map(
      ([[{ row }, anchor]]) => `<a class="fail" href="#${anchor}">✗ ${markup(row)}</a>`,
    );
    return links.length > 1 ? `<p class="jump">${links.join(' ')}</p>` : '';
  }

  unjudged({ scope, notes, outcomes }: Remark): string {
    const heading = `<h3>${markOf('unjudged')} ${markup(scope)}</h3>`;
    return this.section('open', outcomes, [heading, ...notes.map(note), this.lanesOf(outcomes[0] as Outcome)]);
  }

  /** The calls of every tool in view, and those of each session that passed behind its mark. */
  otherCalls(): string[] {
    return groupBy(this.report.outcomes, callsKey).flatMap((group) => {
      const [{ row, cell }] = group;
      const rest = group.filter((outcome) => !this.anchors.has(outcome));
      const timelines = this.calls.get(callsKey(group[0]));
      if (!timelines || (!cell.tool && rest.length === 0)) return [];
      const title = markup(cell.tool ? cellName(cell) : `${row} on ${cellName(cell)}`);
      const back = '<a href="#matrix">back to the matrix</a>';
      const parts = [`<h3>${title}</h3>`, lanes(timelines), cell.tool ? '' : LEGEND + back];
      return this.section(cell.tool ? 'calls' : 'quiet', rest, parts);
    });
  }

  matrix(table: Table): string {
    const { title, rows, columns } = table;
    const cells = (show: (group: [Cell, ...Cell[]]) => string): string =>
      columns.flatMap((groups) => groups.map((group, i) => `<td${i ? '' : ' class="first"'}>${show(group)}`)).join('');
    const body = rows.map((row) => {
      const marks = cells((group) => group.map((cell) => this.mark(table.outcome(row, cell))).join(''));
      return `<tr><th>${markup(row.id)}${marks}<td class="muted first">${markup(row.title)}`;
    });
    const servers = columns.map((groups) => {
      const name = groups[0] ? serverName(groups[0][0]) : '';
      return `<th class="first" colspan="${groups.length}">${markup(name)}`;
    });
    return `<div class="scroll"><table class="matrix"><thead><tr><th>${markup(title)}${servers.join('')}
<tr class="muted"><td>${cells(([{ revision }]) => markup(revision))}<tbody>${body.join('\n')}</table></div>`;
  }

  private mark(outcome: Outcome): string {
    const { status, cell, notes } = outcome;
    const title = markup([`${cellName(cell)}: ${STATUSES[status].words}`, ...notes.slice(0, 1)].join('; '));
    const anchor = status === 'n/a' ? 'remarks' : (this.anchors.get(outcome) ?? 'remarks');
    return `<a class="${classOf(status)}" href="#${anchor}" title="${title}">${STATUSES[status].mark}</a>`;
  }

  private lanesOf(outcome: Outcome): string {
    const drawn = lanes(this.calls.get(callsKey(outcome)) ?? [], outcome.comparisons);
    return drawn && drawn + LEGEND;
  }

  private section(kind: string, outcomes: Outcome[], parts: string[]): string {
    const id = `s${++this.sections}`;
    for (const outcome of outcomes) this.anchors.set(outcome, id);
    return `<section id="${id}" class="${kind}">${parts.join('\n')}</section>`;
  }
}

export function htmlReport(report: Report): string {
  const page = new Page(report);
  const failures = (wanted: Status): string[] =>
    failuresOf(report).flatMap((group) => (group[0].status === wanted ? page.failure(group) : []));
  const needAction = [
    ...failures('fail'),
    ...report.staleWaivers.map(
      (waiver) =>
        `<section class="failure"><h3>${markOf('fail')} A stale waiver</h3>${note(describeStale(waiver))}</section>`,
    ),
    ...remarksOf(report, 'unjudged').map((remark) => page.unjudged(remark)),
  ];
  const jumps = page.jumps();
  const waived = failures('waived');
  const calls = page.otherCalls();
  const remarks = [...remarksOf(report, 'pass'), ...remarksOf(report, 'n/a')].map(
    ({ status, scope, notes }) => `<p>${markOf(status)} <b>${markup(scope)}</b>: ${markup(notes.join('; '))}</p>`,
  );
  const tools = [...new Set(report.cells.flatMap(({ tool }) => tool ?? []))];
  const surfaces = surfacesOf(report);
  const legend = Object.entries(STATUSES).map(([status, { words }]) => `${markOf(status as Status)} ${words}`);
  const subject = markup(
    [`mcp-progress-gate ${report.command}`, tools.join(', '), report.target].filter(Boolean).join(' · '),
  );
  return `<!DOCTYPE html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${verdictOf(report)} · ${subject}</title><style>${STYLE}</style>
<header><h1 class="${overallStatus(report)}">${verdictOf(report)}</h1>
<p>${summaryOf(report)}${needAction.length > 0 ? ' · <a href="#matrix">all results</a>' : ''}</p>
<p class="muted">${subject}</p>${jumps}</header>
${needAction.join('\n')}
<h2 id="matrix">All results</h2>${tablesOf(report)
    .map((table) => page.matrix(table))
    .join('\n')}
<p class="muted">${legend.join(' &nbsp; ')}. ${surfaces.length > 1 ? `A mark for each of ${surfaces.join(', ')}. ` : ''}A mark leads to its calls.</p>
${remarks.length > 0 ? `<h2 id="remarks">What this run did not show</h2>${remarks.join('\n')}` : ''}
${waived.length > 0 ? `<h2>Waived</h2>${waived.join('\n')}` : ''}
${tools.length > 0 && calls.length > 0 ? `<h2>Calls</h2>${LEGEND}` : ''}${calls.join('\n')}
</html>
`;
}
