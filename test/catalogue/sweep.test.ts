// Every action, through an MCP client. What a declaration does not tell goes in particulars.ts.
import { jest } from '@jest/globals';
import { actions } from '../support/actions.js';
import { useEmbedded } from '../support/embedded.js';
import { useGitLab } from '../support/server.js';
import { argumentsFor } from './arguments.js';
import { GRAPHQL, usesGraphql } from './graphql/made-up.js';
import { memoized } from './memoized.js';
import { KEEPS_SLASHES, POSTS_TO_READ, REWORKED } from './particulars.js';
import { expectOfEach, run } from './run.js';

// Each test makes hundreds of calls.
jest.setTimeout(300_000);

const SURFACES = ['dynamic', 'meta', 'individual'] as const;

/** A name in place of a number or a full SHA is looked up first. */
const LOOK_UP =
  /^GET \/(users|(projects|groups|namespaces)\/[^/]+(\/environments|\/pipeline_schedules|\/repository\/commits\/[^/]+)?)$/;

const gitlab = useGitLab();
const servers = Object.fromEntries(SURFACES.map((surface) => [surface, useEmbedded(gitlab, { toolSurface: surface })]));

afterEach(() => expect(servers.dynamic.errors).toEqual([]));

const reads = actions.filter(({ kind }) => kind === 'read');

/** Several tests look at these calls, which are made once. */
const usualRun = memoized((action: any, amount: 'least' | 'most', surface: string) =>
  run(gitlab, servers[surface], action, argumentsFor(action, amount)),
);

function encoded(value: any, { encode, members }: any): unknown {
  if (encode) return encode(value);
  if (!members) return value;
  return Object.fromEntries(Object.entries(value).map(([name, each]) => [name, encoded(each, members[name].spec)]));
}

/** The declared request, worked out here without the server's code. */
function declaredRequest({ id, rest, params }: any, args: any) {
  const [method, template] = rest.route.split(' ');
  const isReworked = (name: string) => REWORKED.some((pattern) => pattern.test(`${id} ${name}`));
  const path = template.replace(/([:*])(\w+)/g, (_match, kind, name) => {
    if (!(name in args) || isReworked(name)) return '[^/]+';
    return kind === '*' ? encodeURI(args[name]) : encodeURIComponent(args[name]);
  });
  const values = Object.entries<any>(args)
    .filter(([name]) => !new RegExp(`[:*]${name}\\b`).test(template) && !isReworked(name))
    .filter(([name]) => params[name].spec.sendAs !== null)
    .map(([name, value]) => {
      const { spec } = params[name];
      return [spec.sendAs ?? name, encoded(value, spec)];
    });
  return { method, path: new RegExp(`^${path}$`), values: { ...Object.fromEntries(values), ...rest.fixed } };
}

const asText = (values: unknown) =>
  JSON.parse(JSON.stringify(values, (_name, value) => (typeof value === 'number' ? `${value}` : value)));

function asQuery(values: object, parent?: string): object {
  const entries = Object.entries(values).flatMap(([name, value]) => {
    const key = parent ? `${parent}[${name}]` : name;
    if (Array.isArray(value)) return [[`${key}[]`, value.map(String)]];
    return typeof value === 'object' ? Object.entries(asQuery(value, key)) : [[key, String(value)]];
  });
  return Object.fromEntries(entries);
}

test.each(['least', 'most'] as const)('with the %s arguments, each action makes its declared request', (amount) =>
  expectOfEach(actions, async (action) => {
    const args = argumentsFor(action, amount);
    const { isError, text, requests } = await usualRun(action, amount, 'dynamic');
    if (isError) throw new Error(text);
    expect(requests).not.toEqual([]);
    // Only then does graphql.test.ts check its documents.
    if (requests.some(({ path }) => path === GRAPHQL)) expect(usesGraphql(action)).toBe(true);
    if (!action.rest) return;

    const { method, path, values } = declaredRequest(action, args);
    const request = requests.find((each) => each.method === method && path.test(each.path));
    if (!request) throw new Error(`No ${method} ${path} among ${requests.map((each) => each.path)}`);
    // An id that is given as text may be sent as a number.
    expect(asText(request.body ?? request.query)).toMatchObject(asText(request.body ? values : asQuery(values)));
  }),
);

test('the three surfaces make the same requests and give the same result', () =>
  expectOfEach(actions, async (action) => {
    const outcomes: object[] = [];
    for (const surface of SURFACES) {
      const { isError, data, requests } = await usualRun(action, 'least', surface);
      const inOrder = requests.map((request) => JSON.stringify(request)).sort();
      outcomes.push({ isError, fields: Object.keys(data ?? {}), inOrder });
    }
    expect(outcomes).toEqual(SURFACES.map(() => ({ ...outcomes[0], isError: false })));
  }));

test('an action that is declared a read changes nothing', () =>
  expectOfEach(reads, async (action) => {
    const { writes } = await usualRun(action, 'most', 'dynamic');
    expect(writes.filter(({ path }) => !POSTS_TO_READ.test(path))).toEqual([]);
  }));

test('no argument can change the route of a request', () =>
  expectOfEach(actions, async (action) => {
    const args = argumentsFor(action, 'most');
    const usual = (await usualRun(action, 'most', 'dynamic')).requests;
    const segmentsOf = (path: string) => path.split('/').length;
    const inPaths = Object.keys(args).filter(
      (name) =>
        typeof args[name] === 'string' && usual.some(({ path }) => path.includes(encodeURIComponent(args[name]))),
    );
    // A transfer to a strange place would be waited for.
    const script = () => gitlab.on('POST', '/groups/*', { status: 400, json: { message: 'No.' } });
    for (const name of inPaths) {
      const mayNest = KEEPS_SLASHES.test(`${action.id} ${name}`);
      for (const value of ['..', 'x%2F..%2Fusers', 'x/y?a&sudo=1\\#', 'x/y']) {
        const { requests } = await run(gitlab, servers.dynamic, action, { ...args, [name]: value }, { script });
        for (const { method, path, query } of requests) {
          const length = segmentsOf(mayNest ? path.replace('x/y', 'x') : path);
          const isUsual = usual.some((each) => each.method === method && segmentsOf(each.path) === length);
          const escapes = /(\/|%2F)\.\.(\/|%2F|$)|[\\#]/i.test(path) || 'sudo' in query;
          if (!(isUsual || LOOK_UP.test(`${method} ${path}`)) || escapes)
            throw new Error(`${name}=${value} made ${method} ${path}`);
        }
      }
    }
  }));
