// What a write has to know of the present state.
import { hasStatus } from '../common/errors.js';
import { listed } from '../common/text.js';
import type { ApiPath } from '../gitlab/path.js';
import type { Call } from './call.js';

/** Reads an object once in a call. Where there is none, the write itself will say so. */
export function storedAt<Entity extends object>(call: Call, path: ApiPath): Promise<Entity | undefined> {
  return call.once(`GET ${path}`, () => unlessMissing(call.gitlab.get<Entity>(path)));
}

export function unlessMissing<Value>(read: Promise<Value>): Promise<Value | undefined> {
  return read.catch((error: unknown) => {
    if (hasStatus(error, 404)) return undefined;
    throw error;
  });
}

/** Asks once for all dangers, since `confirm: true` answers for all of them. */
export async function confirmAny(call: Call, dangers: readonly (string | false | undefined)[]): Promise<void> {
  const present = dangers.filter((danger) => typeof danger === 'string');
  if (present.length > 0) await call.confirm(listed(present, 5, ', and '));
}
