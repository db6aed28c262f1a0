import { instanceUrl } from '../../config/values.js';
import { parseJson, valueAt } from '../../core/common/json.js';

export interface PrintedToken {
  readonly token: string;
  readonly expiresAt: number;
}

const TOKEN = /^[!-~]+$/;

/**
 * Reads the first line, which is where password managers put the secret, or the JSON of `glab auth credential-helper`.
 * An error's message follows the program's name, and holds none of the output.
 */
export function tokenIn(output: string, gitlabUrl: string): PrintedToken {
  const text = output.trim();
  if (text.startsWith('{')) return glabTokenIn(text, gitlabUrl);
  const token = text.split('\n')[0]!.trim();
  if (!TOKEN.test(token)) throw new Error(text ? 'printed something other than a token' : 'printed nothing');
  return { token, expiresAt: Infinity };
}

function glabTokenIn(text: string, gitlabUrl: string): PrintedToken {
  const answer = parseJson(text);
  // glab exits with 0 after an error too.
  if (valueAt(answer, 'type') === 'error') throw new Error('reported an error, as glab does when it is logged out');
  const credential = valueAt(answer, 'token');
  const token = valueAt(credential, 'token');
  const instance = valueAt(answer, 'instance_url');
  if (typeof token !== 'string' || !TOKEN.test(token) || typeof instance !== 'string')
    throw new Error('printed JSON that is not that of glab auth credential-helper');
  if (instanceUrl.read(instance) !== gitlabUrl) throw new Error(`gave a token for another GitLab than ${gitlabUrl}`);
  const expiresAt = Date.parse(String(valueAt(credential, 'expiry_timestamp')));
  // Go writes "never" as the year 1.
  return { token, expiresAt: expiresAt > 0 ? expiresAt : Infinity };
}
