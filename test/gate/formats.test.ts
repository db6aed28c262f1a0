// Users keep their sessions. The files in ./format-* stand for those, so they are never edited: change the reader.
import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { loadSessions, parseSession } from '../../conformance/session/load.js';
import { gate } from './gate.js';

test.each(['recorded', 'every-key'])('the session %s of format version 1 opens, and loses nothing', (name) => {
  const file = `test/gate/format-1/${name}.yaml`;
  expect(loadSessions([file])).toMatchObject([parse(readFileSync(file, 'utf8'))]);
});

test.each(['recorded', 'every-key'])('the session %s moves to version 2 by its number alone', (name) => {
  const source = readFileSync(`test/gate/format-1/${name}.yaml`, 'utf8');
  const moved = parseSession(source.replace(/^version: 1$/m, 'version: 2'), name);
  expect(moved).toEqual({ ...parseSession(source, name), version: 2 });
});

test('a session of format version 2 opens, and loses nothing', () => {
  const file = 'test/gate/format-2/every-key.yaml';
  expect(loadSessions([file])).toMatchObject([parse(readFileSync(file, 'utf8'))]);
});

test('the recorded one replays green', async () => {
  const cell = ['--mode', 'stdio', '--surface', 'dynamic'];
  const { code, stdout } = await gate(['replay', 'test/gate/format-1/recorded.yaml', ...cell]);
  expect([code, stdout]).toEqual([0, expect.stringContaining('Conforms: 2 passed (')]);
});
