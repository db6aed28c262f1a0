import { hash } from 'node:crypto';
import { ActionError } from '../../../../core/common/errors.js';
import type { Reading, Resource } from '../resources/resource.js';

/** All that a watch keeps of a resource. */
export interface Snapshot {
  readonly digest: string;
  /** It is, or holds, a pipeline or job that is under way. */
  readonly isBusy: boolean;
}

/** GitLab counts these up at every read of a job that waits or runs. */
const TIMERS = new Set(['duration', 'queued_duration']);

const BUSY = new Set<unknown>(['created', 'waiting_for_resource', 'preparing', 'pending', 'running', 'canceling']);

export function snapshotOf({ contents }: Reading, resource: Resource): Snapshot {
  if (contents.length === 0) throw new ActionError('input', 'There is no such resource.');
  let isBusy = false;
  const withoutTimers = (key: string, value: unknown): unknown => {
    isBusy ||= key === 'status' && BUSY.has(value);
    return TIMERS.has(key) ? undefined : value;
  };
  // Only a built-in resource names its action by id. In an application's content, or a file, every byte counts.
  const isBuiltIn = typeof resource.action === 'string';
  const parts = contents.map((part): unknown =>
    isBuiltIn && 'text' in part && !part.mimeType ? JSON.parse(part.text, withoutTimers) : part,
  );
  return { digest: hash('sha256', JSON.stringify(parts)), isBusy };
}
