import type { VNode } from 'preact';
import { plural } from '../parts/format.js';
import { inBarOrder, lookOf } from '../parts/status.js';

/** A manual job counts as done: the pipeline does not get to it by itself. */
const DONE = ['success', 'warning', 'failed', 'canceled', 'skipped', 'manual'];

export function Progress({ counts }: { counts: Record<string, number> }): VNode {
  const parts = Object.entries(counts).sort(([a], [b]) => inBarOrder(a, b));
  const sum = (some: typeof parts): number => some.reduce((total, [, count]) => total + count, 0);
  const [done, total] = [sum(parts.filter(([status]) => DONE.includes(status))), sum(parts)];
  const standing = done < total ? `${done} of ${plural(total, 'job')} done` : plural(total, 'job');
  return (
    <div class="progress">
      <div class="bar" role="progressbar" aria-label={standing} aria-valuenow={done} aria-valuemax={total}>
        {parts.map(([status, count]) => (
          <span key={status} class={lookOf(status).tone} style={{ flexGrow: count }} />
        ))}
      </div>
      <p class="legend">
        <strong>{standing}</strong>
        {parts.map(([status, count]) => (
          <span key={status} class={`key ${lookOf(status).tone}`}>
            {count} {lookOf(status).label}
          </span>
        ))}
      </p>
    </div>
  );
}
