// What GitLab charges for a document, by the rules of its Types::BaseField and Resolvers::BaseResolver. The schema does
// not tell which connections have a resolver, so each is charged as if it had: the result is an upper bound.
import { getNamedType, type GraphQLSchema, valueFromASTUntyped } from 'graphql';

/** Fields with a fixed cost, to which that of their children is added. */
const FIXED: [RegExp, number][] = [
  [/^WorkItemWidgetHierarchy\.(parent|children|ancestors)$/, 5],
  [/^WorkItemWidgetDefinitionHierarchy\.allowed/, 5],
  [/^WorkItemWidgetDevelopment\./, 10],
  [/\.(linkedItems|participants|subscribed|mergedAt)$|^MergeRequest\.closedAt$/, 5],
  [/^TerraformState\.latestVersion$/, 3],
  [/^(CiCatalogResourceVersion|Release)\.commit$|\.lastCommit$/, 10],
  [/^(Milestone|Iteration)\.report$/, 175],
];

const READS_GIT = /^(discussions|readme|readmeHtml|repository|commit|blobs?|tree|\w+Html)$/;

function costOfField(schema: GraphQLSchema, parent: any, node: any): number {
  const name = node.name.value;
  if (name === '__typename') return 1;
  const field = parent.getFields()[name];
  const type: any = getNamedType(field.type);
  const children = node.selectionSet ? complexityOf(schema, type, node.selectionSet) : 0;
  const fixed = FIXED.find(([pattern]) => pattern.test(`${parent.name}.${name}`));
  if (fixed) return fixed[1] + children;

  const args = Object.fromEntries(node.arguments.map((arg: any) => [arg.name.value, valueFromASTUntyped(arg.value)]));
  const isSorted = field.args.some((arg: any) => arg.name === 'sort' && (args.sort ?? arg.defaultValue));
  const cost = children + 1 + (isSorted ? 1 : 0) + (args.search ? 5 : 0) + (READS_GIT.test(name) ? 1 : 0);
  if (!type.name.endsWith('Connection') || args.iid) return cost;
  const perRow = name === 'discussions' ? 0.05 : args.iids?.length > 100 ? 0.02 : 0.01;
  return Math.floor(cost * (1 + Math.min(args.first ?? args.last ?? 100, 100) * perRow));
}

/** An object is of one type, so of the fragments only the dearest counts. */
export function complexityOf(schema: GraphQLSchema, type: any, { selections }: any): number {
  const fragments = selections
    .filter(({ typeCondition }: any) => typeCondition)
    .map((node: any) => complexityOf(schema, schema.getType(node.typeCondition.name.value), node.selectionSet));
  const fields = selections.filter(({ name }: any) => name).map((node: any) => costOfField(schema, type, node));
  return Math.max(0, ...fragments) + fields.reduce((sum: number, cost: number) => sum + cost, 0);
}

/** The fields that have children, on each branch of a document. */
export function branchesOf({ selections }: any): string[][] {
  return selections.flatMap(({ name, selectionSet }: any) =>
    selectionSet ? branchesOf(selectionSet).map((branch) => (name ? [name.value, ...branch] : branch)) : [[]],
  );
}
