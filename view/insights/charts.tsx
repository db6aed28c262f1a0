import type { ComponentChildren, VNode } from 'preact';
import type { InsightsChart } from '../../src/workflows/views/shapes.js';
import { duration } from '../parts/format.js';

export interface BarRow {
  readonly name: string;
  readonly value: number;
  /** Drawn paler, behind the value. */
  readonly upTo?: number;
  readonly label: ComponentChildren;
}

interface BarsProps {
  title: string;
  hint: string;
  tone: string;
  rows: BarRow[];
}

/** A list that reads without its bars, which only draw the figures beside them. */
export function Bars({ title, hint, tone, rows }: BarsProps): VNode {
  const most = Math.max(1, ...rows.map(({ value, upTo = value }) => upTo));
  const share = (value: number): { width: string } => ({ width: `${(100 * value) / most}%` });
  return (
    <section class={`chart ${tone}`} aria-label={title}>
      <h3>{title}</h3>
      <p class="hint">{hint}</p>
      {rows.length === 0 && <p class="none">None found</p>}
      <ul>
        {rows.map(({ name, value, upTo, label }) => (
          <li>
            <span class="name">{name}</span>
            <span class="figure">{label}</span>
            <span class="track">
              {upTo !== undefined && <span class="pale" style={share(upTo)} />}
              <span style={share(value)} />
            </span>
          </li>
        ))}
      </ul>
    </section>
  );
}

/** A column for each pass, and a mark below the axis for each failure: one ends early, so its time says nothing. */
export function History({ history, passed, failed }: InsightsChart): VNode {
  const longest = Math.max(1, ...history.map(({ seconds = 0 }) => seconds));
  const step = longest > 120 ? 120 : 10;
  const top = Math.ceil(longest / step) * step;
  const tick = (seconds: number): string => duration(seconds).replace(/ 00\w$/, '');
  return (
    <section class="chart" aria-label="Each pipeline">
      <h3>Each pipeline</h3>
      <p class="legend">
        <span class="key good">{passed} passed, by time</span>
        <span class="key bad">{failed} failed</span>
      </p>
      <div class="history" role="img" aria-label={`${passed} passed and ${failed} failed, oldest first`}>
        <div class="axis">
          <span>{tick(top)}</span>
          <span>{tick(top / 2)}</span>
          <span>0</span>
        </div>
        <div class="columns">
          {history.map(({ id, failed, seconds }) => (
            <span title={`#${id}: ${failed ? 'failed' : seconds === undefined ? 'passed' : duration(seconds)}`}>
              <span
                class={failed ? 'bad' : 'good'}
                style={failed ? {} : { height: `${(100 * (seconds ?? 0)) / top}%` }}
              />
            </span>
          ))}
        </div>
        <div class="ends">
          <span>Oldest</span>
          <span>Newest</span>
        </div>
      </div>
    </section>
  );
}
