// Security categories and attributes, by number or by name.
import {
  ActionError,
  type Call,
  didYouMean,
  fields,
  fullPathOf,
  globalId,
  graphqlGet,
  idOrPath,
  type JsonObject,
  listed,
  type NameContext,
  type Param,
  quote,
  text,
} from '../../core/action/index.js';

/** What GitLab predefines has a word as its id, such as `business_impact`, until it is first used. */
interface NamedEntry {
  id: string | number;
  name: string;
}

type SecurityCategory = NamedEntry & { security_attributes?: NamedEntry[] | null };

export const ATTRIBUTES_NEED = { tier: 'Ultimate', version: '18.5', role: 'Maintainer' } as const;
export const CATEGORIES = 'group(fullPath: $group_id).securityCategories';

export const topGroup = idOrPath('group', 'Top-level group: id, path or URL').required();

/** Categories belong to the top-level group of the place that the call names. */
async function categoriesFor({ call, input }: NameContext): Promise<SecurityCategory[]> {
  const group_id = (await firstPlaceIn(input, call)).split('/')[0];
  const view = fields<SecurityCategory[]>('id name security_attributes.id security_attributes.name');
  return call.once(`security categories ${group_id}`, () =>
    graphqlGet<SecurityCategory[]>(call, CATEGORIES, { group_id }, view),
  );
}

function firstPlaceIn(input: JsonObject, call: Call): Promise<string> {
  const [project] = [input.project_id ?? input.project_ids ?? []].flat() as string[];
  const [group] = [input.namespace_id ?? input.group_ids ?? []].flat() as string[];
  if (project !== undefined) return fullPathOf(call, 'project', project);
  if (group !== undefined) return fullPathOf(call, 'group', group);
  throw new ActionError('input', 'Name a group or project.');
}

/** GitLab holds it to the group that the call names, so its id names no place. */
function entryParam(
  type: string,
  description: string,
  entriesOf: (categories: SecurityCategory[]) => NamedEntry[],
): Param<string, false> {
  return text(description)
    .takingId()
    .resolving(async (given, context) => {
      const name = given.trim().toLowerCase();
      if (/^\d+$/.test(name)) return name;
      const entries = entriesOf(await categoriesFor(context));
      const found = entries.filter(
        (entry) =>
          entry.id === name || entry.name.toLowerCase() === name || entry.name.toLowerCase().endsWith(`::${name}`),
      );
      if (found.length === 1) return String(found[0]!.id);
      const names = (found.length > 0 ? found : entries).map((entry) => entry.name);
      const choices = ` There are: ${listed(names.map(quote), 20) || 'none'}.`;
      if (found.length > 0) throw new ActionError('input', `${quote(given)} is ambiguous.${choices}`);
      throw new ActionError('input', `Nothing here is called ${quote(given)}.${didYouMean(given, names) || choices}`);
    })
    .encoded((id) => globalId(type, id))
    .namingNoPlace();
}

export const categoryParam = entryParam('Security::Category', 'Its id or name', (categories) => categories);

export const attributeParam = entryParam('Security::Attribute', 'Id, name, or Category::Name', (categories) =>
  categories.flatMap((category) =>
    (category.security_attributes ?? []).map(({ id, name }) => ({ id, name: `${category.name}::${name}` })),
  ),
);
