/** Calls on the HTML page: as lanes on one time axis, and beside what was expected. */
import { markup } from './escape.js';
import type { Comparison, Timeline } from './types.js';

const MARKS = {
  frame: 'frame',
  question: 'form',
  cancel: 'cancel',
  result: 'result',
  'result error': 'error',
  upstream: 'other',
  wrong: 'wrong',
};

export const LEGEND = `<p class="key muted">${Object.entries(MARKS)
  .map(([kind, words]) => `<i class="${kind}"></i>${words}`)
  .join('')}</p>`;

const time = (ms: number): string => (ms < 1000 ? `${ms} ms` : `${ms / 1000} s`);

export function sideBySide({ title, lines }: Comparison): string {
  const rows = lines.map(({ expected, actual, same, at }) => {
    const when = at === undefined ? '' : `${at} ms`;
    return `<tr${same ? '' : ' class="differs"'}><td class="time">${when}<td>${markup(expected)}<td>${markup(actual)}`;
  });
  return `<table class="lines"><tr><th class="time"><th>Expected of ${markup(title)}<th>Actual${rows.join('')}</table>`;
}

/** Ticks at round times, up to the first one past the end. */
function ticks(end: number): number[] {
  const power = 10 ** Math.floor(Math.log10(Math.max(end, 5) / 5));
  const step = power * ([1, 2, 5].find((factor) => end / (factor * power) <= 6) ?? 10);
  return Array.from({ length: Math.max(1, Math.ceil(end / step)) + 1 }, (_, i) => i * step);
}

/** Each lane opens to list its events. Those that the comparisons blame are marked. */
export function lanes(timelines: Timeline[], comparisons: Comparison[] = []): string {
  if (timelines.length === 0) return '';
  const axis = ticks(Math.max(...timelines.map(({ events }) => events.at(-1)?.at ?? 0)));
  const percent = (at = 0): string => `${((100 * at) / (axis.at(-1) ?? 1)).toFixed(1)}%`;
  const calls = timelines.map(({ title, events }) => {
    const blamed = comparisons.find((each) => each.title === title)?.lines.filter(({ same }) => !same);
    const marks = events.map(({ at, kind, text }) => {
      const wrong = blamed?.some((line) => line.at === at && line.actual.startsWith(text)) ? ' wrong' : '';
      const failure = kind === 'result' && !text.startsWith('result ok') ? ' error' : '';
      return `<i class="${kind}${failure}${wrong}" style="left:${percent(at)}" title="${at} ms: ${markup(text)}"></i>`;
    });
    const rows = events.map(({ at, text }) => `<tr><td class="time">${at} ms<td>${markup(text)}`);
    return `<details><summary class="call${blamed ? ' blamed' : ''}"><span title="${markup(title)}">${markup(title)}</span>
<span class="lane"><u style="width:${percent(events.at(-1)?.at)}"></u>${marks.join('')}</span></summary>
<table class="lines">${rows.join('')}</table></details>`;
  });
  const labels = axis.map((at) => `<b style="left:${percent(at)}">${at === 0 ? 0 : time(at)}</b>`);
  return `<div class="axis"><span></span><span class="lane">${labels.join('')}</span></div>${calls.join('')}`;
}
