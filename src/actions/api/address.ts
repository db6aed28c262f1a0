// A REST path as people paste it, made into one that cannot leave the API.
import { unescape } from 'node:querystring';
import { ActionError, type ApiPath, type JsonObject, path, quote } from '../../core/action/index.js';

/** With these GitLab would act as someone else. */
const CREDENTIAL_PARAMS = /^(sudo|_method|\w*(private|access|job|bearer|deploy)_token|token)(\[|$)/i;

/** Whole documents of secrets, in which no name marks them. */
const SECRET_ROUTES = /\/terraform\/state\/|\/secure_files\/[^/]+\/download|^\/internal\//;

/** Secrets inside addresses and values, which only their own actions can take out. */
const CLEANED_ROUTES =
  /^(\/(projects|groups)\/[^/]+(\/merge_requests\/[^/]+)?)?\/(hooks|integrations|services|audit_events|(external_)?status_checks|application\/settings|vulnerabilities|vulnerability_findings)\b/;

/** Without the instance's address and `/api/v4`. Refuses the address of another server. */
export function belowApi(given: string, gitlabUrl: string): string {
  const typed = given.trim().replace(/^GET\s+/i, '');
  const relative = typed.startsWith(`${gitlabUrl}/api/v4/`) ? typed.slice(gitlabUrl.length) : typed;
  if (/^([a-z][a-z\d+.-]*:|\/\/)/i.test(relative))
    throw new ActionError('input', `path must be below ${gitlabUrl}/api/v4, such as /projects/1/events.`);
  return relative.replace(/^\/?api\/v4(?=\/)/, '');
}

/** Each segment is decoded and encoded again, so that the policy and GitLab see the same route. */
export function apiPathOf(address: string): ApiPath {
  const [route = ''] = address.split(/[?#]/);
  const segments = route
    .split('/')
    .filter(Boolean)
    .map((segment) => unescape(segment));
  if (segments.length === 0) throw new ActionError('input', 'path must name a route, such as /projects/1/events.');
  const unfilled = segments.find((segment) => /^(:\w+|\{\w+\})$/.test(segment));
  if (unfilled) throw new ActionError('input', `Put a value in place of ${quote(unfilled)} in path.`);
  const encoded = path`/${segments}`;
  if (SECRET_ROUTES.test(encoded)) throw new ActionError('refused', 'That route gives secrets, and is not read.');
  if (CLEANED_ROUTES.test(encoded))
    throw new ActionError(
      'refused',
      'That route gives secrets, which only its own action leaves out. Search for that.',
    );
  return encoded;
}

/** The query in the address, with `query` laid over it. */
export function queryOf(address: string, query: JsonObject = {}): JsonObject {
  const inAddress = new URLSearchParams(/\?([^#]*)/.exec(address)?.[1]);
  const entries = [...new Set(inAddress.keys())].map((name): [string, unknown] =>
    name.endsWith('[]') ? [name, inAddress.getAll(name)] : [name, inAddress.get(name)],
  );
  const all = [...entries, ...Object.entries(query)].map(([name, value]): [string, unknown] =>
    name.endsWith('[]') ? [name.slice(0, -2), [value].flat()] : [name, value],
  );
  for (const [name] of all) {
    // Rails reads `[sudo]` as `sudo`.
    if (!/^\w+(\[\w*\])*$/.test(name)) throw new ActionError('input', `${quote(name)} is no name of a parameter.`);
    if (CREDENTIAL_PARAMS.test(name)) throw new ActionError('refused', `The query may not hold ${name}.`);
  }
  return Object.fromEntries(all);
}
