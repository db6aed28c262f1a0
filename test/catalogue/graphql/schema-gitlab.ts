// Validates and executes a document against a schema, with the checks that GitLab makes beyond it.
import { executeSync, getNamedType, getNullableType, type GraphQLSchema, isAbstractType, isEnumType } from 'graphql';
import { isInputObjectType, isLeafType, isListType, parse, validate } from 'graphql';
import { FOUND, GRAPHQL_UNSET } from '../particulars.js';
import { branchesOf, complexityOf } from './complexity.js';
import { valueNamed } from './made-up.js';
import { ENTERPRISE_ONLY } from './schemas.js';

/** For a user's token, from GitlabSchema, GraphqlController and RecursionAnalyzer. */
const LIMITS = { complexity: 250, depth: 20, characters: 10_000, repeats: 2 };

/** The models whose ids an id of a more general type takes. */
const SUBCLASSES = {
  Noteable: /WorkItem|Issue|MergeRequest|Epic/,
  Awardable: /WorkItem|Issue|Note/,
  Note: /Note$/,
  Namespace: /Namespace|Group/,
};

/** The statuses at which a wait is over. */
const ENDED = ['SUCCESS', 'SUCCEEDED', 'PARSED'];

const SCALARS = {
  Int: FOUND,
  Float: FOUND,
  Boolean: false,
  Time: '2026-03-02T09:15:00Z',
  Date: '2026-03-02',
  JSON: {},
};

/** Each type of id has an example in its description. */
const modelOf = (type: any) =>
  type.name !== 'GlobalID' && /gid:\/\/gitlab\/([\w:]+)\//.exec(type.description ?? '')?.[1];

function checkScalar(value: any, type: any, name: string) {
  const model = modelOf(type);
  if (/Path$/.test(name) && /^\d+$|^gid:/.test(value)) throw new Error(`${name} is ${value}, not a full path`);
  if (/^(Time|(ISO8601)?Date(Time)?)$/.test(type.name) && Number.isNaN(Date.parse(value)))
    throw new Error(`${name} is ${value}, not a ${type.name}`);
  // The mutations of legacy epics hand these to their service as they are.
  if (type.name === 'ID' && /^(add|remove)LabelIds$/.test(name) && /^\d+$/.test(value)) return;
  if (!model && type.name !== 'GlobalID' && !(type.name === 'ID' && /(^i|I)ds?$/.test(name))) return;
  const given = /^gid:\/\/gitlab\/([\w:]+)\/[\da-f]+$/.exec(value)?.[1];
  if (!given || (model && given !== model && !SUBCLASSES[model]?.test(given)))
    throw new Error(`${name} is ${value}, not a global id${model ? ` of ${model}` : ''}`);
}

function checkInput(value: any, declared: any, name: string, use: (part: string) => void) {
  const type: any = getNamedType(declared);
  for (const item of [value ?? []].flat()) {
    if (isEnumType(type)) use(`${type.name}.${item}`);
    else if (!isInputObjectType(type)) checkScalar(item, type, name);
    else
      for (const [key, member] of Object.entries(item)) {
        if (member !== type.getFields()[key].defaultValue) use(`${type.name}.${key}`);
        checkInput(member, type.getFields()[key].type, key, use);
      }
  }
}

function leafFor(type: any, name: string, parent: string) {
  if (GRAPHQL_UNSET.test(name)) return null;
  if (isEnumType(type)) return (type.getValues().find(({ name }) => ENDED.includes(name)) ?? type.getValues()[0]).value;
  const model = modelOf(type) || (name === 'id' && parent);
  if (model) return `gid://gitlab/${model}/${FOUND}`;
  return SCALARS[type.name] ?? valueNamed(name, parent) ?? 'thing';
}

/** The reply, and each thing that GitLab would have refused. */
export function answerFrom(schema: GraphQLSchema, { query, variables }: any, { enterprise = true } = {}) {
  const document = parse(query);
  const invalid = validate(schema, document).map(({ message }) => message);
  if (invalid.length > 0) return { reply: { errors: invalid.map((message) => ({ message })) }, problems: invalid };

  const problems = new Set<string>();
  const use = (part: string) => {
    if (!enterprise && ENTERPRISE_ONLY.some((pattern) => pattern.test(part)))
      problems.add(`The Community Edition has no ${part}`);
  };
  const fieldResolver = (_source, args, _context, { parentType, fieldName, fieldNodes, returnType }: any) => {
    use(`${parentType.name}.${fieldName}`);
    for (const { name } of fieldNodes[0].arguments) {
      use(`${parentType.name}.${fieldName}(${name.value})`);
      const { type } = parentType.getFields()[fieldName].args.find((arg) => arg.name === name.value);
      checkInput(args[name.value], type, name.value, use);
    }
    if (args.first && args.last) throw new Error('first and last cannot be used together');
    if (fieldName === 'errors') return [];
    const type = getNamedType(returnType)!;
    // One object for each fragment, so that all of the document runs.
    const fragments = fieldNodes[0].selectionSet?.selections.flatMap((node) => node.typeCondition?.name.value ?? []);
    const names = isAbstractType(type) && (fragments.length > 0 ? fragments : [schema.getPossibleTypes(type)[0].name]);
    const values = isLeafType(type)
      ? [leafFor(type, fieldName, parentType.name)]
      : (names || [type.name]).map((__typename) => ({ __typename }));
    return isListType(getNullableType(returnType)) ? values : values[0];
  };
  const reply = executeSync({ schema, document, variableValues: variables, fieldResolver });
  for (const { message } of reply.errors ?? []) problems.add(message);

  const { operation, selectionSet } = document.definitions[0] as any;
  const branches = branchesOf(selectionSet);
  const repeatsOn = (branch: string[]) =>
    branch.filter((name) => name !== 'nodes').map((name) => branch.filter((other) => other === name).length);
  const measured = {
    complexity: complexityOf(schema, schema.getRootType(operation), selectionSet),
    depth: Math.max(...branches.map(({ length }) => length + 1)),
    characters: query.length,
    repeats: Math.max(...branches.flatMap(repeatsOn)),
  };
  for (const [name, limit] of Object.entries(LIMITS))
    if (measured[name] > limit) problems.add(`${name} is ${measured[name]}, and the limit is ${limit}`);
  return { reply, problems: [...problems] };
}
