// Callers give paths and numbers. GraphQL takes full paths in some places, and global ids in the others.
import { ActionError, GitLabError, hasStatus } from '../../common/errors.js';
import { quote } from '../../common/text.js';
import type { PlaceKind } from '../../gitlab/footprint.js';
import { globalId, parseGlobalId } from '../../gitlab/graphql/global-id.js';
import { type FoundPlace, fullPathIn, readPlace } from '../../gitlab/places.js';
import type { Call } from '../call.js';
import type { Param } from '../input/param.js';
import { idOrPath, text } from '../input/params.js';

const NUMBER = /^\d+$/;
const TYPES = { project: 'Project', group: 'Group', namespace: 'Namespace' } as const;

/** GraphQL's namespace is a project or a group. */
export const inNamespace = { full_path: idOrPath('namespace', 'Project or group: path or URL').required() };

/** The number of an object, which is sent as a global id of `type`. A pasted global id is taken too. */
export function objectId(type: string, description?: string): Param<string, false> {
  return text(description)
    .takingId()
    .reading((value, _context, name) => {
      const pasted = parseGlobalId(value.trim());
      // A subclass has a name of its own, as `DiscussionNote` has.
      const id = pasted?.type.endsWith(type) ? pasted.id : value.trim().replace(/^#/, '');
      if (NUMBER.test(id)) return id;
      throw new ActionError('input', `${name} must be a number (got ${quote(value)}).`);
    })
    .encoded((id) => globalId(type, id));
}

/** `fullPath` never takes a number. */
export async function fullPathOf(call: Call, kind: PlaceKind, idOrFullPath: string): Promise<string> {
  if (!NUMBER.test(idOrFullPath)) return idOrFullPath;
  if (kind === 'namespace') return projectOrGroup(call, idOrFullPath);
  const found = await placeAt(call, kind, idOrFullPath);
  return present(fullPathIn(found, kind), idOrFullPath);
}

/** The global id of a project, group or namespace. */
export async function placeIdOf(call: Call, kind: PlaceKind, idOrFullPath: string): Promise<string> {
  const id = NUMBER.test(idOrFullPath) ? idOrFullPath : (await placeAt(call, kind, idOrFullPath)).id;
  return globalId(TYPES[kind], present(id, idOrFullPath));
}

/** Projects and groups are numbered apart, so one number may name one of each. */
async function projectOrGroup(call: Call, id: string): Promise<string> {
  const paths: string[] = [];
  const failures: ActionError[] = [];
  for (const kind of ['project', 'group'] as const) {
    try {
      paths.push(await fullPathOf(call, kind, id));
    } catch (error) {
      if (!(error instanceof ActionError) || !(error.kind === 'refused' || hasStatus(error, 403, 404))) throw error;
      failures.push(error);
    }
  }
  const [only, other] = paths;
  if (only === undefined) throw failures.find(({ kind }) => kind === 'refused') ?? failures[0]!;
  if (other === undefined) return only;
  throw new ActionError('input', `${id} is both the project ${only} and the group ${other}. Give the path.`);
}

function placeAt(call: Call, kind: PlaceKind, id: string): Promise<FoundPlace> {
  return call.once(`place ${kind} ${id}`, () => readPlace(call.gitlab, { kind, id }));
}

function present<Value>(value: Value | undefined, name: string): Value {
  if (value !== undefined) return value;
  throw new GitLabError('gitlab', `GitLab's reply does not say what ${quote(name)} is.`);
}
