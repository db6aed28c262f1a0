// The link to a file or folder runs its ref and its path together: `/-/blob/feature/login/src/app.ts#L10-20`.
import { ActionError } from '../../common/errors.js';
import type { JsonObject } from '../../common/json.js';
import { quote } from '../../common/text.js';
import { linesIn, refAndPathIn } from '../../gitlab/link-targets.js';
import { path } from '../../gitlab/path.js';
import type { WebAddress } from '../../gitlab/web-url.js';
import type { Action } from '../action.js';
import type { Call } from '../call.js';
import { unlessMissing } from '../stored.js';
import { isBlank } from './coerce.js';

/** Asks GitLab what a link does not show. Returns changes to the checked input. */
export type LookUp = (input: JsonObject, call: Call) => Promise<JsonObject>;

const MAX_REF_SEGMENTS = 8;
const STARTS_WITH_SHA = /^[\da-f]{40,64}(\/|$)/;

/** Fills the ref, the path and the lines, where the action takes them and the caller gave none. */
export function readFileLink(address: WebAddress, values: JsonObject, { kind, domain, params }: Action): LookUp[] {
  const joined = refAndPathIn(address);
  if (!joined) return [];
  const unfilled = (names: string[]): string | undefined => {
    const name = names.find((each) => params[each]);
    return name && isBlank(values[name]) ? name : undefined;
  };
  // As a filter, `ref` matches only a branch or tag.
  const refNames = STARTS_WITH_SHA.test(joined) ? ['sha', 'ref', 'ref_name'] : ['ref', 'ref_name', 'sha'];
  // A write names its branch itself.
  const refName = kind === 'read' ? unfilled(refNames) : undefined;
  const pathName = domain === 'repository' ? unfilled(['file_path', 'path']) : undefined;
  if (!refName && !pathName) return [];
  const splitAfter = (ref: string): JsonObject => ({
    ...(refName && { [refName]: ref }),
    ...(pathName && { [pathName]: joined.slice(ref.length + 1) || undefined }),
  });

  const wantsLines =
    pathName && params.start_line && ['start_line', 'end_line', 'output_path'].every((name) => isBlank(values[name]));
  if (wantsLines) Object.assign(values, linesIn(address));

  const refs = possibleRefs(joined, pathName === 'file_path');
  const named = ['ref', 'ref_name', 'branch', 'start_branch'].map((name) => values[name]);
  const known = refs.find((ref) => named.includes(ref)) ?? (refs.length <= 1 ? (refs[0] ?? joined) : undefined);
  Object.assign(values, splitAfter(known ?? refs[0]!));
  if (known) return [];
  if (kind !== 'read')
    throw new ActionError(
      'input',
      `The link does not show where the branch ends in ${quote(joined)}. Give ${pathName}.`,
    );
  return [async (input, call) => splitAfter(await firstThatExists(refs, String(input.project_id), call))];
}

/** Shortest first. Git lets no branch be a folder of another, so only one of them can be a branch. */
function possibleRefs(joined: string, needsPath: boolean): string[] {
  const segments = joined.split('/');
  if (segments[0] === 'HEAD' || STARTS_WITH_SHA.test(joined)) return segments.slice(0, 1);
  const count = Math.min(segments.length - Number(needsPath), MAX_REF_SEGMENTS);
  return Array.from({ length: count }, (_, index) => segments.slice(0, index + 1).join('/'));
}

async function firstThatExists(refs: readonly string[], project: string, call: Call): Promise<string> {
  for (const ref of refs) {
    const commit = call.gitlab.get(path`/projects/${project}/repository/commits/${ref}`, { stats: false });
    if (await unlessMissing(commit)) return ref;
  }
  // The action's own request then tells what is missing.
  return refs[0]!;
}
