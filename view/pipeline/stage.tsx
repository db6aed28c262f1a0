import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { GraphJob, GraphStage } from '../../src/workflows/views/shapes.js';
import { lookOf } from '../parts/status.js';

/** A longer stage shows a square for each job, and rows only for those that need attention. */
const MAX_ROWS = 8;
const ROWS_WHEN_FOLDED = 5;
const BY_URGENCY = ['failed', 'warning', 'running', 'manual', 'canceled'];

export const statusOf = (job: GraphJob): string => (job.allow_failure ? 'warning' : job.status);

export function Stage({ stage, row }: { stage: GraphStage; row: (job: GraphJob) => VNode }): VNode {
  const { name, jobs } = stage;
  const [isUnfolded, setUnfolded] = useState(false);
  const isLong = jobs.length > MAX_ROWS;
  const urgent = BY_URGENCY.flatMap((status) => jobs.filter((job) => statusOf(job) === status));
  const rows = isLong && !isUnfolded ? urgent.slice(0, ROWS_WHEN_FOLDED) : jobs;
  return (
    <section class="stage" aria-label={`Stage ${name}`}>
      <h3>
        <span class="clipped" title={name}>
          {name}
        </span>
        {isLong && <span class="count">{jobs.length}</span>}
      </h3>
      {isLong && (
        <div class="squares" aria-hidden="true">
          {jobs.map((job) => (
            <span class={lookOf(statusOf(job)).tone} title={`${job.name}: ${lookOf(statusOf(job)).label}`} />
          ))}
        </div>
      )}
      <ul>{rows.map(row)}</ul>
      {isLong && (
        <button class="more" aria-expanded={isUnfolded} onClick={() => setUnfolded(!isUnfolded)}>
          {isUnfolded ? 'Show fewer' : `Show all ${jobs.length}`}
        </button>
      )}
    </section>
  );
}
