import { readFileSync } from 'node:fs';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { parse } from 'yaml';
import { loadSessions, parseSession } from '../../conformance/session/load.js';
import { sessionJsonSchema } from '../../conformance/session/schema.js';
import { GATE, newFile, node } from './gate.js';

const GOOD = `version: 1
title: A wait
calls:
  - action: pipeline.wait
    steps:
      - { progress: 1, message: Polling }
      - cancel
gitlab:
  requests:
    - GET /user
`;

test.each([
  ['message: Polling', 'mesage: Polling', '6: calls.0.steps.0: Unrecognized key: "mesage"'],
  ['progress: 1', 'progress: one', '6: calls.0.steps.0.progress: Invalid input: expected number'],
  ['- cancel', '- { held: poll }', '7: calls.0.steps.1: gitlab.holds has no "poll"'],
  ['- cancel', '- { ask: [title] }', '7: calls.0.steps.1: a question needs answer'],
  ['- cancel', '- { result: fine }', '7: calls.0.steps.1.result: Invalid option'],
  ['- cancel', '- cancle', '7: calls.0.steps.1: '],
  ['GET /user', 'user', '10: gitlab.requests.0: expected a method and a path'],
  ['  requests:', '  request:', '9: gitlab: Unrecognized key: "request"'],
  ['    steps:', '   steps:', '5: '],
  ['version: 1', 'version: 3', '1: format version 3 needs a newer'],
  ['gitlab:', 'files: { ../up: 1 }\ngitlab:', '8: files.../up: expected a relative path'],
  ['- cancel', '- { frames: { at_least: 3, at_most: 2 } }', '7: calls.0.steps.1.frames: at_most is less'],
  ['gitlab:', 'upstreams: { orders api: {} }\ngitlab:', '8: upstreams.orders api: expected the name of a variable'],
  [GOOD, '', '1: the session: Invalid input: expected object'],
])('with %j as %j, the error names the line', (good, bad, error) => {
  for (const ending of ['\n', '\r\n']) {
    const source = `\uFEFF${GOOD.replace(good, bad)}`.replaceAll('\n', ending);
    expect(() => parseSession(source, 'wait.yaml')).toThrow(`wait.yaml:${error}`);
  }
});

test('a malformed session ends the run with exit code 2', async () => {
  const file = newFile('broken.json', '{\n  "version": 1,\n  "title": "x"\n  "calls": []\n}');
  const { code, stderr } = await node([GATE, 'replay', file]);
  expect([code, stderr]).toEqual([2, expect.stringMatching(/^error: .*broken.json:4: /)]);
});

test('the shipped JSON Schema is current, and the bundled sessions fit it', () => {
  const shipped = JSON.parse(readFileSync('conformance/sessions/session.schema.json', 'utf8'));
  expect(shipped).toEqual(sessionJsonSchema());
  const fits = new Ajv2020({ strict: false }).compile(shipped);
  const files = loadSessions(['conformance/sessions']).map(({ file }) => file);
  expect(files.filter((file) => !fits(parse(readFileSync(file, 'utf8'))))).toEqual([]);
  expect(fits(parse(GOOD.replace('message', 'mesage')))).toBe(false);
});
