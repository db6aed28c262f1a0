import type { ComponentChildren, VNode } from 'preact';
import type { GraphJob } from '../../src/workflows/views/shapes.js';
import { Icon } from '../parts/icon.js';
import { lookOf, StatusIcon } from '../parts/status.js';
import { Elapsed } from './elapsed.js';
import { statusOf } from './stage.js';
import type { LiveGraph } from './use-graph.js';

interface JobRowProps {
  job: GraphJob;
  live: LiveGraph;
  isOpen: boolean;
  onToggle: () => void;
  /** Its button. */
  children: ComponentChildren;
}

export function JobRow({ job, live, isOpen, onToggle, children }: JobRowProps): VNode {
  const status = statusOf(job);
  const face = (
    <>
      <StatusIcon status={status} />
      <span class="name" title={job.name}>
        {job.name}
        {job.trigger && (
          <>
            {' '}
            <span class="tag">trigger</span>
          </>
        )}
      </span>
      <Elapsed of={job} live={live} />
    </>
  );
  return (
    <li class={`job ${lookOf(status).tone}`}>
      {job.status === 'failed' ? (
        <button class="face" aria-expanded={isOpen} title="Why did it fail?" onClick={onToggle}>
          {face}
          <Icon name="chevron" />
        </button>
      ) : (
        <span class="face">{face}</span>
      )}
      {children}
    </li>
  );
}
