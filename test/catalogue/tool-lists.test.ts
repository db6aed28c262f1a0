// One schema that a client rejects can disable every tool, so each list keeps to what all of them accept.
import { DOMAINS } from '../../src/domains.js';
import { useGitLab, useServer } from '../support/server.js';
import { tokens } from '../support/tokens.js';
import { actions } from '../support/actions.js';
import { expectOfEach } from './run.js';

const KEYWORDS = 'type description enum minimum maximum items properties required additionalProperties'.split(' ');
const TYPES = ['string', 'integer', 'number', 'boolean', 'array', 'object'];

function odditiesOf(schema: any): unknown[] {
  const { type, properties, required = [] } = schema;
  const names = Object.keys(properties ?? {});
  return [
    ...Object.keys(schema).map((key) => !KEYWORDS.includes(key) && `the keyword ${key}`),
    !TYPES.includes(type) && `the type ${type}`,
    schema.enum?.some((value) => typeof value !== 'string') && 'an enum of more than text',
    type === 'object' && !properties && schema.additionalProperties !== true && 'an object that takes nothing',
    ...required.map((name) => !names.includes(name) && `${name}, required but not declared`),
    ...names.map((name) => !/^[\w.-]{1,64}$/.test(name) && `the name ${name}`),
    ...(type === 'array' ? odditiesOf(schema.items) : []),
    ...Object.values(properties ?? {}).flatMap(odditiesOf),
  ].filter(Boolean);
}

const repeated = (names: string[]) => names.filter((name, index) => names.indexOf(name) !== index);

const gitlab = useGitLab();

describe.each(['dynamic', 'meta', 'individual'] as const)('the %s surface', (surface) => {
  const server = useServer(gitlab, { surface });

  test('has tools that every client accepts', async () => {
    const { tools } = await server.client.listTools();
    expect(repeated(tools.map(({ name }) => name))).toEqual([]);
    await expectOfEach(tools, (tool) => {
      expect(tool.name).toMatch(/^\w{1,64}$/);
      expect(tool.description).toMatch(/\w/);
      expect(tool.inputSchema.type).toBe('object');
      expect(odditiesOf(tool.inputSchema)).toEqual([]);
    });
  });

  if (surface === 'dynamic') {
    test('costs at most 600 tokens', async () => {
      expect(tokens(JSON.stringify((await server.client.listTools()).tools))).toBeLessThanOrEqual(600);
    });
  }
});

test('each id is declared once, in the folder of its domain', async () => {
  for (const [domain, imports] of Object.entries(DOMAINS)) {
    const ids = [];
    for (const load of imports) ids.push(...(await load()).default.map(({ id }) => id));
    expect([repeated(ids), ids.filter((id) => !id.startsWith(`${domain}.`))]).toEqual([[], []]);
  }
});

test('actions share a tool name only if they do the same', () =>
  expectOfEach(actions, (action) => {
    const work = ({ kind, rest, params }: any) => [kind, rest?.route, Object.keys(params).sort()];
    expect(work(action)).toEqual(work(actions.find(({ tool }) => tool === action.tool)));
  }));

test('each action names only actions that exist', () =>
  expectOfEach(actions, (action) => {
    const mentioned =
      JSON.stringify([action.description, action.uses, action.params]).match(/\b[a-z_]+\.[a-z_]+\b/g) ?? [];
    const ids = mentioned.filter((id) => id.split('.')[0] in DOMAINS);
    expect(ids.filter((id) => !actions.some((other) => other.id.startsWith(id)))).toEqual([]);
  }));
