import fc from 'fast-check';
import picomatch from 'picomatch';
import { globMatcher } from '../../src/actions/transfer/glob.js';

const joined = (parts: fc.Arbitrary<string>, separator: string, maxLength: number) =>
  fc.array(parts, { minLength: 1, maxLength }).map((all) => all.join(separator));

it('matches what picomatch does', () => {
  const piece = fc.constantFrom('a', 'b', 'a*', '*b', '?', '[ab]', '[^a]', '[a-c]', '{a,bc}', '{a,{b,c}}');
  const segment = joined(piece, '', 3).filter((text) => !text.includes('**'));
  const pattern = fc.tuple(fc.constantFrom('', '!', './', '**/', 'a/**/'), joined(segment, '/', 2));
  const name = joined(joined(fc.constantFrom(...'abc'), '', 3), '/', 3);
  fc.assert(
    fc.property(pattern, fc.array(name, { minLength: 30, maxLength: 30 }), (parts, names) => {
      const glob = parts.join('');
      const theirs = picomatch(glob, { dot: true });
      expect(names.filter(globMatcher(glob))).toEqual(names.filter((each) => theirs(each)));
    }),
    { seed: 1, numRuns: 300 },
  );
});

it.each([
  ['sub/**', 'sub/a/b.txt', true],
  ['*', 'sub/a', false],
  ['[!a]*', 'b.txt', true],
  ['a\\*', 'ab', false],
  ['a (1)+{[', 'a (1)+{[', true],
  ['?.txt', '😀.txt', true],
  [`${'{,}'.repeat(60)}b`, 'a', false],
  [`${'*a'.repeat(90)}b`, 'a'.repeat(255), false],
])('%#: %s', (pattern, name, matches) => expect(globMatcher(pattern)(name)).toBe(matches));
