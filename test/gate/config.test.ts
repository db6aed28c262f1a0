import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join, resolve } from 'node:path';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { parse } from 'yaml';
import { z } from 'zod';
import { parseConfig } from '../../conformance/config/load.js';
import { sampleArguments } from '../../conformance/config/sample-arguments.js';
import { configJsonSchema } from '../../conformance/config/schema.js';
import { runGate } from '../../conformance/index.js';
import { FAULTY, GATE, newFile, newPath, newSession, node } from './gate.js';
import { judge, LEGACY, listen, MODERN, NEED_TIME, onHttp, QUICK, replay, testAll } from './in-process.js';

const read = (file: string) => readFileSync(file, 'utf8');

function newProject(files: Record<string, string> = {}) {
  const cwd = newPath('project');
  mkdirSync(join(cwd, 'sessions'), { recursive: true });
  const all = { 'server.mjs': `import ${JSON.stringify(FAULTY)};`, ...files };
  for (const [name, content] of Object.entries(all)) writeFileSync(join(cwd, name), content);
  return { cwd, run: (args: string[], env = {}) => node([GATE, ...args], env, cwd) };
}

/** Wants a credential, and repeats a wrong one. */
const [serve] = onHttp('none').app({}).listeners('request');
const guarded = await listen(
  createServer((request, response) => {
    if (request.headers.authorization === 'Bearer s3cret-value') serve(request, response);
    else response.writeHead(401).end(`Unknown: ${request.headers['x-team']}`);
  }),
);

test.concurrent('with no arguments, it runs servers × tools × sessions into one report', async () => {
  const { cwd, run } = newProject({
    'mcp-progress-gate.yaml': `version: 1
servers:
  local: { command: node server.mjs within-total }
  launched:
    launch: node server.mjs none --http {port}
  staging:
    url: \${ORIGIN}/mcp
    headers:
      Authorization: Bearer \${MCP_TOKEN}
tools:
  - { name: work, label: slow }
  - { name: work, label: quick, arguments: { step_ms: 1 } }
sessions: [sessions]
revisions: [${LEGACY}]
waivers:
  - { rule: within-total, server: local, reason: It counts the clean-up too }
  - { session: whole, server: local, reason: The same }
${NEED_TIME.map((rule) => `  - { rule: ${rule}, tool: quick, reason: It is quick }`).join('\n')}
`,
    'sessions/whole.yaml': `{ version: 2, title: Whole, calls: [{ tool: work, token: 1, steps: [frames: {}, result: ok] }] }`,
  });
  const { code, stdout } = await run(['--junit', 'gate.xml'], { ORIGIN: guarded, MCP_TOKEN: 's3cret-value' });
  expect([code, stdout]).toEqual([
    0,
    expect.stringMatching(/\nslow +local +launched +staging\n[^]*\nquick [^]*\nsessions /),
  ]);
  expect(stdout).toMatch(/\nwithin-total +w +✓ +✓ [^]*\nwhole +w +✓ +✓\n[^]*Waived: It counts the clean-up too/);
  expect(read(join(cwd, 'gate.xml')).match(/(?<=<testsuite name=")[^"]*/g)).toEqual([
    ...['slow', 'quick'].flatMap((tool) =>
      ['local', 'launched', 'staging'].map((name) => `${tool} on ${name} ${LEGACY}`),
    ),
    ...['local', 'launched', 'staging'].map((name) => `${name} ${LEGACY} dynamic`),
  ]);
});

const tooQuick = NEED_TIME.filter((rule) => rule !== 'no-final-after-cancel').map((rule) => ({
  rule,
  reason: 'Quick',
}));
testAll(
  'a waiver %s',
  [
    ['that is needed passes', 'within-total', {}, 0, []],
    ['for the revision passes', 'within-total', { revision: LEGACY }, 0, []],
    ['for another revision excuses nothing', 'within-total', { revision: MODERN }, 1, ['within-total']],
    ['for a rule that passes is stale', 'growing-total', {}, 1, ['within-total']],
  ],
  async (_, fault, scope, exit, stale) => {
    const waivers = [...tooQuick, { rule: 'within-total', reason: 'Known', ...scope }];
    const [junit, html] = [newPath('junit.xml'), newPath('page.html')];
    const { code, staleWaivers, text } = await judge(onHttp(fault), { ...QUICK, waivers, reports: { junit, html } });
    expect([code, staleWaivers.map(({ rule }) => rule)]).toEqual([exit, stale]);
    for (const report of [text, read(junit), read(html)])
      expect(report.includes('excuses nothing any more')).toBe(exit === 1);
  },
);

test.concurrent(
  'a waiver is not called stale where the server could not be judged, nor does it cover that',
  async () => {
    const { code, staleWaivers } = await judge({ url: guarded }, { waivers: tooQuick });
    expect([code, staleWaivers]).toEqual([2, []]);
  },
);

test.concurrent('a credential from a variable stays out of the report, and a missing one is named', async () => {
  const server = { url: guarded, headers: { 'X-Team': '${GATE_TEST_TEAM}' } };
  await expect(judge(server)).rejects.toThrow('servers.server.headers: the variable GATE_TEST_TEAM is not set');
  process.env.GATE_TEST_TEAM = 'opaque-value';
  expect((await judge(server)).text).toContain('Unknown: [redacted]');
});

test.concurrent.each([
  ['whole', 'opaque-value-2'],
  ['with a quote', 'opaque-"value"-3'],
  ['too long to show', `opaque-${'4'.repeat(400)}`],
])('a credential that frames repeat, %s, stays out of every report', async (_, secret) => {
  const variable = `GATE_TEST_${secret.length}`;
  process.env[variable] = secret;
  const server = { ...onHttp('increasing'), headers: { 'X-Team': `\${${variable}}` } };
  const reports = { html: newPath('page.html'), junit: newPath('junit.xml'), json: newPath('report.json') };
  const tools = [{ name: 'work', arguments: { step_ms: 5, message: `as ${secret}` } }];
  const { text } = await judge(server, { ...QUICK, tools, reports });
  for (const report of [text, ...Object.values(reports).map(read)]) {
    expect(report).toContain('as [redacted]');
    expect(report).not.toContain('opaque-');
  }
});

test.concurrent('a report names the variables in a command or a URL, and not their values', async () => {
  process.env.GATE_TEST_LICENCE = 'opaque-licence';
  const servers = {
    local: { command: [process.execPath, FAULTY, 'none', '${GATE_TEST_LICENCE}'] },
    remote: { url: `${guarded}/\${GATE_TEST_LICENCE}/mcp?team=opaque-team` },
  };
  const { target } = await judge({}, { ...QUICK, servers });
  expect(target).toContain(`none \${GATE_TEST_LICENCE}; remote: ${guarded}/\${GATE_TEST_LICENCE}/mcp`);
  expect(target).not.toContain('opaque-');
});

const GOOD = `version: 1
servers:
  local:
    command: node server.js
tools:
  - name: work
waivers:
  - { rule: live, tool: work, reason: Slow }
`;

test.each([
  ['command:', 'comand:', '4: servers.local: Unrecognized key: "comand"'],
  ['server.js', 'server.js\n    url: http://127.0.0.1', '5: servers.local: Unrecognized key: "url"'],
  [', reason: Slow', '', '8: waivers.0.reason: a waiver needs a reason'],
  ['rule: live', 'rule: alive', '8: waivers.0.rule: Invalid option'],
  ['rule: live, ', '', '8: waivers.0: a waiver names either a rule or a session'],
  ['tool: work', 'tool: wrok', '8: waivers.0.tool: expected one of: work'],
  ['  - name: work\n', '  # - name: work\n', '5: tools: nothing to judge'],
  ['version: 1', 'version: 2', '1: format version 2 needs a newer'],
])('with %j as %j, the error names the line', (good, bad, error) => {
  expect(() => parseConfig(GOOD.replace(good, bad), 'gate.yaml')).toThrow(`gate.yaml:${error}`);
});

// Users keep their config. The file in ./config-1 stands for theirs, so it is never edited: change the reader.
test('a config of version 1 opens whole, and fits the shipped JSON Schema, which is current', () => {
  const source = read('test/gate/config-1/every-key.yaml');
  expect(parseConfig(source, 'every-key.yaml')).toEqual(parse(source));
  const shipped = JSON.parse(read('conformance/config/config.schema.json'));
  expect(shipped).toEqual(configJsonSchema());
  const fits = new Ajv2020({ strict: false }).compile(shipped);
  expect([source, GOOD.replace('command', 'comand')].map((text) => fits(parse(text)))).toEqual([true, false]);
});

test.concurrent(
  'init lists the tools without calling one, and what it writes runs once a tool is uncommented',
  async () => {
    const { cwd, run } = newProject();
    const [file, CALL_FILE] = [join(cwd, 'mcp-progress-gate.yaml'), newPath('calls')];
    const init = ['init', '--launch', 'node server.mjs none --http {port}'];
    const { code, stdout } = await run(init, { CALL_FILE });
    expect([code, stdout, existsSync(CALL_FILE)]).toEqual([
      0,
      expect.stringContaining('2 tools. None was called.'),
      false,
    ]);
    const written = read(file);
    expect(resolve(cwd, /\$schema=(.*)/.exec(written)![1])).toBe(resolve('conformance/config/config.schema.json'));
    expect(written).toContain(
      '## May change things. Deletes\\u000dtools: []\n  # - name: wipe\n  #   arguments: { what: all }',
    );
    await expect(runGate(file)).rejects.toThrow('nothing to judge');
    expect([(await run(init)).stderr, read(file)]).toEqual([expect.stringContaining('exists'), written]);

    writeFileSync(file, `${written.replace(/# (- name: work\n {2})# /, '$1')}revisions: [${LEGACY}]\n`);
    expect(parse(read(file)).tools).toEqual([{ name: 'work', arguments: { step_ms: 250 } }]);
    expect((await runGate(file)).text).toContain('Conforms');
  },
);

test.each([
  ['any integer', z.number().int(), 1],
  ['any number', z.number(), 1],
  ['a count from 0', z.number().int().min(0), 1],
  ['a count from 10', z.number().int().min(10).max(50), 10],
  ['a count above 10', z.number().int().gt(10), 11],
  ['a negative integer', z.number().int().negative(), -1],
  ['a share', z.number().gt(0).lt(1), 0.5],
  ['a count with a default', z.number().int().default(7), 7],
])('init gives %s a small value that its schema allows', (_what, count, sample) => {
  expect(sampleArguments(z.toJSONSchema(z.object({ count })))).toEqual({ count: sample });
});

test.concurrent('init writes a variable for each credential', async () => {
  const { cwd, run } = newProject();
  const servers = ['--url', `${guarded}/mcp`, '--header', 'Authorization: Bearer s3cret-value'];
  const { stdout } = await run([
    'init',
    '--tool',
    'work',
    ...servers,
    '--launch',
    'API_KEY=another-s3cret node server.mjs --token third-s3cret',
  ]);
  expect(stdout).toContain('set MCP_TOKEN and MCP_SECRET and API_KEY in the environment');
  const written = read(join(cwd, 'mcp-progress-gate.yaml'));
  expect(written).not.toContain('s3cret');
  expect(parseConfig(written, 'written')).toMatchObject({
    servers: { http: { headers: { authorization: 'Bearer ${MCP_TOKEN}' } } },
    tools: [{ name: 'work' }],
  });
});

test.concurrent.each([
  [[], 'there is no mcp-progress-gate.yaml; `mcp-progress-gate init` writes one'],
  [['chek'], 'unknown command chek'],
  [['--config', newFile('gate.yaml', GOOD), '--server', 'remote'], 'has no server remote; it has local'],
  [
    ['replay', '--revision', LEGACY, '--', 'node', 'server.mjs', 'none'],
    'the bundled sessions are for a GitLab server',
  ],
])('%j is refused', async (args, words) => {
  const { code, stdout, stderr } = await newProject().run(args);
  expect([code, stderr, stdout.includes('✗')]).toEqual([2, expect.stringContaining(words), false]);
});

// Any upstream can be scripted.

const steps = [{ frames: { at_least: 2 } }, { held: 'second' }, 'cancel', { aborted: 'second' }];
const ORDERS_URL = {
  replies: [{ request: 'GET /orders/:id', json: {} }],
  holds: { second: { request: 'GET /orders/2' } },
  requests: ['GET /orders/1', { request: 'GET /orders/2', aborted: true }],
};
const session = newSession({
  calls: [{ tool: 'work', arguments: { step_ms: 1 }, token: 1, steps }],
  upstreams: { ORDERS_URL },
});

test.concurrent.each([
  ['none', 0, /Conforms/],
  ['work-stops', 1, /no abort of "second" at ORDERS_URL[^]*ORDERS_URL's requests/],
])('a scripted upstream shows whether the work stops, with the fault %s', async (fault, exit, words) => {
  const { code, text } = await replay(onHttp(fault), [session], { timeout_seconds: exit ? 2 : 20 });
  expect([code, text, text.includes('silence')]).toEqual([exit, expect.stringMatching(words), false]);
});

test.concurrent('a running server must be told the port of a scripted upstream', async () => {
  const { code, text } = await replay({ url: guarded }, [session]);
  expect([code, text]).toEqual([2, expect.stringContaining('pass --upstream-port ORDERS_URL=PORT')]);
});
