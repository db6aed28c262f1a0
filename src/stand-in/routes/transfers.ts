import { showUser } from '../lookup.js';
import { type RouteCall, now, refuse } from '../route.js';
import type { Namespace, ProjectRecord, State } from '../state.js';

/** Moves the subject now, later or never, as `settings.transfer` says. */
export function startTransfer(
  call: RouteCall,
  subject: ProjectRecord | Namespace,
  destination: string,
  move: () => void,
): void {
  const { state } = call;
  if (state.transfers.has(subject)) refuse(400, 'A transfer is already in progress.');
  if (state.settings.transfer === 'immediate') return move();

  const target = { id: subject.id, path: subject.path };
  const owner =
    'kind' in subject ? { target_type: 'Namespace', group: target } : { target_type: 'Project', project: target };
  const todo = { ...owner, target, author: showUser(call), action_name: 'transfer_failed', body: destination };
  const fail = (): void => {
    state.todos.unshift({ id: ++state.lastId, ...todo, state: 'pending', created_at: now() });
  };
  const settle = state.settings.transfer === 'queued' ? move : fail;
  state.transfers.set(subject, { readsLeft: state.settings.transferReads, settle });
}

/** Background work advances by reads, not by the clock, so that every run is the same. */
export function advanceTransfer<T extends ProjectRecord | Namespace>(state: State, subject: T): T {
  const transfer = state.transfers.get(subject);
  if (transfer && --transfer.readsLeft <= 0) {
    state.transfers.delete(subject);
    transfer.settle();
  }
  return subject;
}
