// Each check yields [subject, what is wrong]. The action's id and the subject together name a finding.
import { source } from './source.js';

/** Against the reference server's row for the same id. */
export function* againstReference(action, row) {
  if (action.tool !== row.individual_tool)
    yield ['tool', `is ${action.tool}, the reference has ${row.individual_tool}`];
  const metaTool = source.metaToolOf(action);
  if (metaTool !== row.meta_tool) yield ['meta-tool', `is ${metaTool}, the reference has ${row.meta_tool}`];
  if (action.kind !== row.kind) yield ['kind', `is ${action.kind}, the reference has ${row.kind}`];
  for (const name of row.params.match(/\w+/g) ?? []) {
    if (name !== 'confirm' && !action.params[name]) yield [`lacks ${name}`, 'the reference takes this parameter'];
  }
}

export function* againstGitLab({ params, rest }, gitlab) {
  const [, path] = rest.route.split(' ');
  const inPath = source.namesInPath(path);
  const theirs = gitlab.paramsOf(rest.route);
  if (!theirs) return yield ['route', `GitLab has no ${rest.route}`];

  const outsidePath = Object.entries(params).filter(([name]) => !inPath.includes(name));
  yield* checkParams(sentParams(outsidePath), rest.fixed ?? {}, theirs);
  if (rest.show) yield* checkFields(rest.show, gitlab.fieldsOf(rest.route));
}

/** By GitLab's name. Members read `position[new_line]` or `actions[][action]`. */
function sentParams(entries, parent) {
  return entries.flatMap(([ourName, { spec }]) => {
    if (spec.sendAs === null || spec.standsFor) return [];
    const name = parent ? `${parent}[${spec.sendAs ?? ourName}]` : (spec.sendAs ?? ourName);
    const members = Object.entries((!spec.encode && (spec.members ?? spec.items?.spec.members)) || {});
    return [{ name, spec, parent }, ...sentParams(members, spec.items ? `${name}[]` : name)];
  });
}

function* checkParams(ours, fixed, theirs) {
  const find = (name) => theirs.find((param) => param.name === name);
  const describesMembersOf = (parent) => theirs.some(({ name }) => name.startsWith(`${parent}[`));

  for (const { name, spec, parent } of ours) {
    const param = find(name);
    // GitLab reads `pagination` on every list, so no route declares it.
    if (!param && name !== 'pagination' && (!parent || describesMembersOf(parent)))
      yield [`param ${name}`, 'the route does not take it'];
    if (!param) continue;
    if (!parent && spec.required && !param.required) yield [`required ${name}`, 'it is optional in GitLab'];
    if (spec.encode) continue;
    if (spec.type === 'array' && !/array|\[/i.test(param.type)) yield [`type ${name}`, `GitLab takes a ${param.type}`];
    yield* checkChoices(param, spec.enum ?? spec.items?.spec.enum ?? []);
  }
  for (const [name, value] of Object.entries(fixed)) {
    if (find(name)) yield* checkChoices(find(name), [value].flat());
    else yield [`param ${name}`, 'the route does not take it'];
  }
  for (const { name, required } of theirs) {
    const isAlwaysSent = name in fixed || ours.some((param) => param.name === name && param.spec.required);
    if (required && !isAlwaysSent) yield [`optional ${name}`, 'GitLab requires it'];
  }
}

function* checkChoices(param, values) {
  const allowed = param.enum?.map(String);
  const others = allowed ? values.filter((value) => !allowed.includes(String(value))) : [];
  if (others.length > 0) yield [`enum ${param.name}`, `GitLab takes ${allowed.join(', ')}; not ${others.join(', ')}`];
}

export function* checkFields(view, known) {
  if (!known) return yield ['reply', 'GitLab describes no reply for the route'];
  const hasMembers = (parent) => [...known].some((field) => field.startsWith(`${parent}.`));
  // Where every example has null or [] for a field, nothing is known of its members.
  const isPossible = (field) => {
    const parent = field.slice(0, Math.max(0, field.lastIndexOf('.')));
    return known.has(field) || (parent !== '' && !hasMembers(parent) && isPossible(parent));
  };
  for (const field of view)
    if (!isPossible(field)) yield [`field ${field}`, 'no example or schema of the reply has it'];
}
