// Objects that GraphQL takes only by id, which a caller can also give by name beside the place that has them.
import {
  ActionError,
  type Call,
  collect,
  didYouMean,
  fields,
  globalId,
  graphqlAll,
  listed,
  type Param,
  quote,
  text,
} from '../../core/action/index.js';

interface NamedRow {
  id: number;
  name: string;
}

export interface RowKind {
  readonly noun: string;
  /** GitLab's model. */
  readonly type: string;
  /** Their connection, in which `$place` is the full path. */
  readonly field: string;
  /** The parameter that names the place. */
  readonly placeParam: string;
}

/** The action passes it through `rowIdOf`. */
export function rowParam({ type, placeParam }: RowKind): Param<string, true> {
  return text(`Its id, or with ${placeParam} its name`)
    .takingId()
    .encoded((id) => globalId(type, id))
    .required();
}

/** Given a place, an id is looked for there too, which lets `--allowed-projects` see that it is inside. */
export async function rowIdOf(kind: RowKind, given: string, place: string | undefined, call: Call): Promise<string> {
  const wanted = given.trim();
  if (place === undefined) {
    if (/^\d+$/.test(wanted)) return wanted;
    throw new ActionError('input', `To find the ${kind.noun} ${quote(given)} by name, give ${kind.placeParam} too.`);
  }
  const rows = await collect(graphqlAll(call, kind.field, { place }, fields<NamedRow>('id name')));
  const exact = rows.filter(({ id, name }) => String(id) === wanted || name === wanted);
  const [found, ...others] =
    exact.length > 0 ? exact : rows.filter(({ name }) => name.toLowerCase() === wanted.toLowerCase());
  if (found && others.length === 0) return String(found.id);
  if (found) {
    const choices = [found, ...others].map(({ id, name }) => `${quote(name)} (id ${id})`);
    throw new ActionError(
      'input',
      `${quote(given)} may be ${listed(choices, 10, ' or ')}. Give the id, without ${kind.placeParam}.`,
    );
  }
  const names = rows.map(({ name }) => name);
  const known = ` There are: ${listed(names.map(quote), 10) || 'none'}.`;
  throw new ActionError('input', `${place} has no ${kind.noun} ${quote(given)}.${didYouMean(given, names) || known}`);
}
