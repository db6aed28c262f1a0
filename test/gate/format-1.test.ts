// Users keep their sessions. The files in ./format-1 stand for those, so they are never edited: change the reader.
import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { loadSessions } from '../../conformance/session/load.js';
import { gate } from './gate.js';

test.each(['recorded', 'every-key'])('the session %s of format version 1 opens, and loses nothing', (name) => {
  const file = `test/gate/format-1/${name}.yaml`;
  expect(loadSessions([file])).toMatchObject([parse(readFileSync(file, 'utf8'))]);
});

test('the recorded one replays green', async () => {
  const cell = ['--mode', 'stdio', '--surface', 'dynamic'];
  const { code, stdout } = await gate(['replay', 'test/gate/format-1/recorded.yaml', ...cell]);
  expect([code, stdout]).toEqual([0, expect.stringContaining('Conforms: 2 passed (')]);
});
