import { createTwoFilesPatch } from 'diff';
import fc from 'fast-check';
import { locate, parseHunks } from '../../src/actions/diff/hunks.js';

/** Runs of kept, added and removed lines. Each line is unique, so the diff of the two files is unambiguous. */
const edit = fc
  .array(fc.tuple(fc.constantFrom(' ', ' ', '+', '-'), fc.integer({ min: 1, max: 12 })), {
    minLength: 1,
    maxLength: 12,
  })
  .map((runs) => runs.flatMap(([sign, length]) => Array<string>(length).fill(sign)));

const lookAlike = fc.constantFrom('', '-- a/file', '++ b/file', '@@ -1,2 +1,2 @@', '\\ No newline', '\r');

test('every line of either file is found with its sign and its number on the other side', () => {
  fc.assert(
    fc.property(edit, lookAlike, fc.integer({ min: 1, max: 4 }), (signs, prefix, context) => {
      const lines = signs.map((sign, index) => ({ sign, text: `${prefix}line ${index}` }));
      const versions = { old: lines.filter(({ sign }) => sign !== '+'), new: lines.filter(({ sign }) => sign !== '-') };
      const [before, after] = [versions.old, versions.new].map((kept) => kept.map(({ text }) => `${text}\n`).join(''));
      const hunks = parseHunks(createTwoFilesPatch('a', 'b', before, after, '', '', { context }));

      for (const side of ['old', 'new'] as const) {
        for (const [index, line] of versions[side].entries()) {
          const found = locate(hunks, side, index + 1);
          expect([found.sign, found[side]]).toEqual([line.sign, index + 1]);
          if (line.sign !== ' ') expect(found.text).toBe(line.text);
          else expect([found.old, found.new]).toEqual([versions.old.indexOf(line) + 1, versions.new.indexOf(line) + 1]);
        }
        expect(locate(hunks, side, versions[side].length + 1).afterHunks).toBe(true);
      }
    }),
    { seed: 6, numRuns: 60 },
  );
});

test('the mark of a missing final newline is not a line', () => {
  const [{ lines }] = parseHunks('@@ -1 +1,2 @@\n-a\n\\ No newline at end of file\n+a\n+b\n');
  expect(lines.map((line) => [line.sign, line.old, line.new])).toEqual([
    ['-', 1, 1],
    ['+', 2, 1],
    ['+', 2, 2],
  ]);
});
