/** One page with no script and no outside resource. A mark in the matrix links to its details, shown by `:target`. */
import type { Cell, Comparison, Outcome, Report, Timeline } from './report.js';
import { cellName, exitCode, groupBy, markup, STATUSES, summaryOf, verdictOf } from './report.js';

const STYLE = `
:root { color-scheme: light dark; --line: #8884; --pass: #1a8a45; --fail: #d6333a; --unjudged: #b7791f; --frame: #2f6fde }
body { font: 14px/1.5 system-ui, sans-serif; max-width: 76rem; margin: 2rem auto; padding: 0 1rem }
h1, h3 { margin-bottom: 0 } h4 { margin: 1rem 0 0 } p { margin: .25rem 0 } .muted, .na { color: #888 }
table { border-collapse: collapse } td, th { padding: .1rem .5rem; text-align: left; vertical-align: top }
.scroll { overflow-x: auto; margin: 1rem 0 } .matrix tbody tr { border-top: 1px solid var(--line) }
.matrix tbody tr:hover { background: #8881 } .matrix tbody th { font-weight: 400 } .matrix td, .matrix th { white-space: nowrap }
.matrix a { display: inline-block; width: 1.2em; text-align: center; text-decoration: none; font-weight: 700 }
.pass { color: var(--pass) } .fail { color: var(--fail) } .unjudged, .waived { color: var(--unjudged) }
section { border-top: 1px solid var(--line); margin-top: 1rem } section.quiet:not(:target) { display: none }
section:target { min-height: 95vh } .lines { font: 13px/1.5 ui-monospace, monospace; width: 100%; overflow-wrap: anywhere }
.sides { table-layout: fixed } .differs { background: #d6333a22 } .time { width: 5rem; text-align: right; color: #888 }
.lane { width: 35%; padding: .7rem 1rem 0 } .lane div { position: relative; height: 2px; background: var(--line) }
.lane i { position: absolute; top: -4px; width: 10px; height: 10px; margin-left: -5px; border-radius: 50%; background: #888 }
i.frame { background: var(--frame) } i.result { background: var(--pass); border-radius: 0 } i.cancel { background: var(--fail) }
i.question { background: var(--unjudged) }`;

const classOf = ({ status }: Outcome): string => status.replace('/', '');

function timeline({ title, events }: Timeline): string {
  const end = Math.max(1, events.at(-1)?.at ?? 0);
  const rows = events.map(({ at, kind, text }) => {
    const dot = `<div><i class="${kind}" style="left:${((100 * at) / end).toFixed(1)}%"></i></div>`;
    return `<tr><td class="time">${at} ms<td class="lane">${dot}<td>${markup(text)}`;
  });
  return `<h4>${markup(title)}</h4><table class="lines">${rows.join('')}</table>`;
}

function sideBySide({ title, lines }: Comparison): string {
  const rows = lines.map(
    ({ expected, actual, same }) => `<tr${same ? '' : ' class="differs"'}><td>${markup(expected)}<td>${markup(actual)}`,
  );
  return `<h4>${markup(title)}</h4><table class="lines sides"><tr><th>Expected<th>Actual${rows.join('')}</table>`;
}

function matrix({ rows, cells, outcomes }: Report): string {
  const columns = groupBy(cells, ({ mode, revision }) => mode + revision);
  const modes = groupBy(columns, ([{ mode }]) => mode);
  const links = new Map(
    outcomes.map((outcome, index) => {
      const { mark, words } = STATUSES[outcome.status];
      const title = markup(`${cellName(outcome.cell)}: ${words}`);
      const link = `<a class="${classOf(outcome)}" href="#o${index}" title="${title}">${mark}</a>`;
      return [outcome.row + cellName(outcome.cell), link];
    }),
  );
  const body = rows.map(({ id, title, level }) => {
    const marks = columns.map((group) => `<td>${group.map((cell) => links.get(id + cellName(cell))).join('')}`);
    const tail = level ? `<td>${markup(level)}<td class="muted">${markup(title)}` : '';
    return `<tr><th title="${markup(title)}">${markup(id)}${marks.join('')}${tail}`;
  });
  return `<div class="scroll" id="matrix"><table class="matrix"><thead>
<tr><th>${modes.map((group) => `<th colspan="${group.length}">${markup(group[0][0].mode)}`).join('')}
<tr class="muted"><td>${columns.map(([{ revision }]) => `<td>${markup(revision)}`).join('')}
<tbody>${body.join('\n')}</table></div>`;
}

export function htmlReport(report: Report): string {
  const key = ({ row, cell }: { row?: string; cell: Cell }): string => `${row} ${cellName(cell)}`;
  const timelines = new Map(
    groupBy(report.timelines, key).map((group) => [key(group[0]), group.map(timeline).join('')]),
  );
  const details = report.outcomes.map((outcome, index) => {
    const { title = '', source = '' } = report.rows.find(({ id }) => id === outcome.row) ?? {};
    const quiet = outcome.status === 'pass' || outcome.status === 'n/a';
    return `<section id="o${index}"${quiet ? ' class="quiet"' : ''}>
<h3><span class="${classOf(outcome)}">${STATUSES[outcome.status].mark}</span> ${markup(`${outcome.row}: ${title}`)}</h3>
<p class="muted">${markup(`${cellName(outcome.cell)} · ${source}`)} · <a href="#matrix">back to the matrix</a></p>
${outcome.notes.map((note) => `<p>${markup(note)}</p>`).join('')}${(outcome.comparisons ?? []).map(sideBySide).join('')}
${timelines.get(key(outcome)) ?? ''}</section>`;
  });
  const sharedCalls = report.cells.flatMap((cell) => {
    const calls = timelines.get(key({ cell }));
    return calls ? `<section><h3>Calls on ${markup(cellName(cell))}</h3>${calls}</section>` : [];
  });
  const legend = Object.values(STATUSES).map(({ mark, words }) => `${mark} ${words}`);
  const surfaces = [...new Set(report.cells.map(({ surface }) => surface))];
  return `<!DOCTYPE html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${verdictOf(report)} · mcp-progress-gate ${report.command}</title><style>${STYLE}</style>
<h1 class="${['pass', 'fail', 'unjudged'][exitCode(report)]}">${verdictOf(report)}</h1>
<p>${summaryOf(report)}</p><p class="muted">mcp-progress-gate ${report.command} · ${markup(report.target)}</p>
${matrix(report)}
<p class="muted">${legend.join(' &nbsp; ')}. ${surfaces.length > 1 ? `A mark for each of ${surfaces.join(', ')}. ` : ''}Click a mark for its details.</p>
${[...details, ...sharedCalls].join('\n')}
</html>
`;
}
