// `fix%2Flogin` may be a name, or `fix/login` encoded by a caller who thought that it had to be.
import { GitLabError, hasStatus } from '../common/errors.js';
import type { JsonObject } from '../common/json.js';
import { quote } from '../common/text.js';
import { decodedOnce } from '../gitlab/path.js';
import type { Invocation } from './hook.js';

/** Runs the action on the names as given. Where those are not found, a read tries them decoded, and a write says so. */
export async function runOnNamed({ action, input, call, parent }: Invocation): Promise<object> {
  try {
    return await action.run(input, call);
  } catch (error) {
    // GitLab answers a write to a file that it lacks with 400.
    if (parent || !hasStatus(error, 400, 404)) throw error;
    const decoded: JsonObject = {};
    for (const [name, value] of Object.entries(input)) {
      const { secret, sendAs } = action.params[name]?.spec ?? {};
      if (typeof value === 'string' && !secret && sendAs !== null && decodedOnce(value) !== value)
        decoded[name] = decodedOnce(value);
    }
    const names = Object.entries(decoded).map(([name, value]) => `${name}: ${quote(value)}`);
    if (names.length === 0) throw error;
    // A write does not guess: repeated after it has deleted the one, it would delete the other.
    if (action.kind !== 'read') {
      const advice = `Names are taken as written, not URL-encoded. If you meant ${names.join(', ')}, send that.`;
      throw new GitLabError('gitlab', `${error.message} ${advice}`, error.fault);
    }
    call.note(
      `Nothing has the name as it was written, so this is for ${names.join(', ')}. Names need no URL encoding.`,
    );
    return action.run(Object.assign(input, decoded), call);
  }
}
