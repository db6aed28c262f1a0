import type { Action } from '../action/action.js';
import { ActionError } from '../common/errors.js';
import type { JsonObject } from '../common/json.js';
import { namesInPath } from '../gitlab/path.js';

/** Several times the longest URL that the web server in front of GitLab takes by default. */
const MAX_CHARACTERS = 32_768;

/** Refuses a name, path or filter that is too long to be one. Working on it would stall the others. */
export function checkNameLengths({ kind, rest }: Action, input: JsonObject): void {
  const inPath = rest ? namesInPath(rest.route) : [];
  const hasBody = rest ? rest.route.startsWith('P') : kind !== 'read';
  for (const name in input) {
    const value = input[name];
    const isName = name === 'fields' || inPath.includes(name) || (!hasBody && (rest || typeof value === 'string'));
    if (isName && (typeof value === 'string' ? value : (JSON.stringify(value) ?? '')).length > MAX_CHARACTERS)
      throw new ActionError(
        'input',
        `${name} has more than ${MAX_CHARACTERS} characters. Give a shorter one, or fewer.`,
      );
  }
}
