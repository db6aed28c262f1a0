// What keeps a write to a CI/CD variable from meeting another one, or from exposing its value.
import {
  ActionError,
  type Call,
  fillPath,
  GitLabError,
  type JsonObject,
  listed,
  quote,
} from '../../core/action/index.js';
import type { Variable } from '../entities/variable.js';

const filterFor = (scope: unknown): JsonObject => (scope ? { filter: { environment_scope: scope } } : {});

/** Before 16.9 GitLab ignores a group's scope filter, and takes any variable with the key. */
export async function refuseOtherScope(route: string, input: JsonObject, call: Call): Promise<void> {
  if (await call.gitlabHas({ version: '16.9' })) return;
  const scopes: string[] = [];
  for await (const variable of call.gitlab.all<Variable>(fillPath(route, input)))
    if (variable.key === input.key) scopes.push(variable.environment_scope ?? '*');
  const wanted = input.environment_scope ?? scopes[0];
  if (scopes.every((scope) => scope === wanted)) return;
  const advice = scopes.length > 1 ? 'Choosing among them needs GitLab 16.9 or later: use its web pages. ' : '';
  const found = `${quote(input.key)} exists for ${listed(scopes.map(quote), 10)}`;
  throw new ActionError('refused', `${found}. ${advice}Nothing was changed.`);
}

/** Asks before a variable loses `masked` or `protected`. One that cannot be read counts as having both. */
export async function confirmExposure(route: string, input: JsonObject, call: Call): Promise<void> {
  if (input.masked !== false && input.protected !== false) return;
  const stored = await call.gitlab
    .get<Variable>(fillPath(`${route}/:key`, input), filterFor(input.environment_scope))
    .catch((error: unknown): Variable => {
      if (error instanceof GitLabError) return {};
      throw error;
    });
  const places = [
    input.masked === false && stored.masked !== false && 'in job logs',
    input.protected === false && stored.protected !== false && 'to pipelines of unprotected branches',
  ].filter((place) => typeof place === 'string');
  if (places.length > 0) await call.confirm(`expose the value of ${quote(input.key)} ${places.join(' and ')}`);
}

/** GitLab may drop the scope or the hiding of a new variable, and nothing tells beforehand. Then it must not stay. */
export async function undoIfExposed(
  route: string,
  created: Variable | undefined,
  input: JsonObject,
  call: Call,
): Promise<Variable | undefined> {
  const lostScope = input.environment_scope && input.environment_scope !== '*' && created?.environment_scope === '*';
  if (!lostScope && !(input.masked_and_hidden && created?.hidden === false)) return created;
  const problem = lostScope
    ? "GitLab gave the variable to all environments: a group's environment_scope needs GitLab Premium."
    : 'GitLab did not hide the variable: masked_and_hidden is off there, or for a group needs GitLab 18.3 or later.';
  const { environment_scope } = created;
  try {
    if (input.group_id) await refuseOtherScope(route, { ...input, environment_scope }, call);
    const path = fillPath(`${route}/:key`, input);
    await call.gitlab.request({ method: 'DELETE', path, query: filterFor(environment_scope) });
  } catch (error) {
    if (!(error instanceof ActionError)) throw error;
    throw new ActionError('failed', `${problem} It is still stored so, since deleting it failed: ${error.message}`);
  }
  throw new ActionError('failed', `${problem} So it was deleted again.`);
}
