import type { VNode } from 'preact';
import type { Period } from '../../src/workflows/insights/figures.js';
import type { InsightsChart } from '../../src/workflows/views/shapes.js';
import type { WithWarnings } from '../host.js';
import { duration, plural } from '../parts/format.js';
import { Icon } from '../parts/icon.js';
import { EmptyState, Notes } from '../parts/states.js';
import { Bars, History } from './charts.js';

export function InsightsCharts({ data }: { data: WithWarnings<InsightsChart> }): VNode {
  const { pipelines, first_day, last_day, failing_jobs, flaky_jobs, flaky_tests, slowest_jobs } = data;
  if (pipelines === 0)
    return <EmptyState title="No pipelines">None has run here, so there is nothing to measure.</EmptyState>;
  if (data.passed + data.failed === 0)
    return (
      <EmptyState title="Nothing to measure yet">
        Of {plural(pipelines, 'pipeline')}, none has passed or failed.
      </EmptyState>
    );
  const top = (shown: unknown[], count: number): string =>
    count > shown.length ? `; the top ${shown.length} of ${count}` : '';
  return (
    <article class="insights">
      <header class="heading">
        <h2>CI health</h2>
        <p class="facts">
          <span>{data.project_id}</span>
          {data.ref && (
            <span>
              <Icon name="branch" /> {data.ref}
            </span>
          )}
          <span>The last {plural(pipelines, 'pipeline')}</span>
          <span>
            {first_day} to {last_day}
          </span>
        </p>
      </header>
      <dl class="tiles">
        <Tile name="Failure rate" data={data} of={(period) => period.failure_percent} show={(value) => `${value}%`} />
        <Tile name="Median pass" data={data} of={(period) => period.duration_seconds?.median} show={duration} />
        <Tile name="Median queue" data={data} of={(period) => period.queue_seconds?.median} show={duration} />
      </dl>
      <History {...data} />
      <div class="charts">
        <Bars
          title="Slowest jobs"
          hint="Median and 90th percentile"
          tone="busy"
          rows={slowest_jobs.map(({ name, median, p90 }) => ({
            name,
            value: median,
            upTo: p90,
            label: (
              <>
                {duration(median)} <span class="muted">/ {duration(p90)}</span>
              </>
            ),
          }))}
        />
        <Bars
          title="Failing jobs"
          hint="Pipelines that each one failed"
          tone="bad"
          rows={failing_jobs.map(({ name, pipelines }) => ({ name, value: pipelines, label: pipelines }))}
        />
        <Bars
          title="Flaky jobs"
          hint={`Commits with both results${top(flaky_jobs, data.flaky_job_count)}`}
          tone="warn"
          rows={flaky_jobs.map(({ name, commits, of_commits }) => ({
            name,
            value: commits,
            upTo: of_commits,
            label: `${commits} of ${of_commits}`,
          }))}
        />
        <Bars
          title="Flaky tests"
          hint={`Commits with both results, in ${plural(data.test_reports_compared, 'report')}${top(flaky_tests, data.flaky_test_count)}`}
          tone="warn"
          rows={flaky_tests.map(({ name, commits }) => ({ name, value: commits, label: commits }))}
        />
      </div>
      <Notes notes={data.warnings} />
    </article>
  );
}

interface TileProps {
  name: string;
  data: InsightsChart;
  of: (period: Period) => number | undefined;
  show: (value: number) => string;
}

/** One figure, and how it went from the older half to the newer. Less is better in all three. */
function Tile({ name, data, of, show }: TileProps): VNode {
  const [all, older, newer] = [data, data.trend?.older_half, data.trend?.newer_half].map(
    (period) => period && of(period),
  );
  return (
    <div class="tile">
      <dt>{name}</dt>
      <dd class="value">{all === undefined ? '–' : show(all)}</dd>
      {older !== undefined && newer !== undefined && (
        <dd class={`trend ${newer > older ? 'bad' : newer < older ? 'good' : 'off'}`}>
          <strong>
            {show(older)} → {show(newer)}
          </strong>{' '}
          <span class="muted">older to newer half</span>
        </dd>
      )}
    </div>
  );
}
