// After lib/api/group_variables.rb, with what its version and licence change.
import type { StandIn } from '../../../src/stand-in/index.js';

export function fakeGroupVariables(
  gitlab: StandIn,
  variables: any[],
  { filters = true, licensed = true, hides = true } = {},
) {
  gitlab.on('*', /^\/groups\/[^/]+\/variables/, ({ method, path, query, body }: any) => {
    const key = path.split('/')[4];
    if (method === 'POST') {
      const environment_scope = (licensed && body.environment_scope) || '*';
      variables.push({
        key: body.key,
        environment_scope,
        masked: !!body.masked,
        hidden: hides && !!body.masked_and_hidden,
      });
      return { status: 201, json: variables.at(-1) };
    }
    if (!key) return { json: variables };
    const scope = filters && (query['filter[environment_scope]'] ?? body?.filter?.environment_scope);
    const found = variables.filter((each) => each.key === key && (!scope || each.environment_scope === scope));
    if (found.length === 0) return { status: 404, json: { message: '404 GroupVariable Not Found' } };
    if (filters && found.length > 1 && method !== 'PUT')
      return { status: 409, json: { message: 'There are multiple variables' } };
    if (method !== 'DELETE') return { json: Object.assign(found[0], body) };
    variables.splice(variables.indexOf(found[0]), 1);
    return { status: 204 };
  });
  return variables;
}
