import fc from 'fast-check';
import { commandsIn, disarm } from '../../src/core/policy/quick-actions/disarm.js';
import { linesFoundByRegex } from '../../src/core/policy/quick-actions/regex-extractor.js';
import { codeBlocksIn, runByComrak, runByRegex } from './gitlab-extractors.js';

const RUNS = { seed: 11, numRuns: 1500 };

const commands = ['/merge', '/merge', '/Close `x`', '/label a>', '\r/mer\rge', '/loc\u212a', '/merge \t'];
const fences = ['```', '```', '```js', '````', '``` ', '```\t', '```\u00a0', '```a`', '~~~', '~~~~', '~~~ `'];
const html = ['<br>', '<b>a</b>', '<details>', '</details>', '<div', '</a', '<pre>', '</pre>', '<?', '<!A', '<p>'];
const others = [
  '<!--',
  '-->',
  '<!-- a -->',
  '<!-->',
  '>>>',
  '>>>>',
  '>>> [!note]',
  '$$',
  '---',
  '===',
  '|a|',
  '|-|',
  '# a',
];
const prose = ['', '', '', 'a', 'a `', '`', '``a``', '- a', '- [ ] a', '1. a', '2. a', '> a', '[a]:', '[^a]', '\u2028'];
const margins = [' ', '  ', '   ', '    ', '\t', '- ', '1. ', '> ', ': ', '[^a]: ', '\ufeff', '\u00a0'];

const content = fc.oneof(...[commands, fences, html, others, prose, prose].map((each) => fc.constantFrom(...each)));
const line = fc.oneof(
  { arbitrary: content, weight: 4 },
  { arbitrary: fc.tuple(fc.constantFrom(...margins), content).map((parts) => parts.join('')), weight: 1 },
);
// Lines at random seldom close a block, so whole blocks are mixed in.
const delimiters = fc.constantFrom(
  ['```', '```'],
  ['````', '````'],
  ['~~~', '~~~'],
  ['  ```', '  ```'],
  ['\n>>>', '>>>\n'],
  ['<!--', '-->'],
  ['<details>', '</details>'],
  ['- a', ''],
);
const block = fc
  .tuple(delimiters, fc.array(fc.oneof(line, fc.constant('/merge')), { maxLength: 3 }))
  .map(([[opener, closer], inside]) => [opener, ...inside, closer].join('\n'));
const markdown = fc.array(fc.oneof(line, line, block), { maxLength: 7 }).map((parts) => parts.join('\n'));
const words = (text) => text.replace(/[`\s]/g, '');

it('leaves no command that comrak or the regular expression finds, and loses no word', () => {
  const seen = { live: 0, leftInCode: 0, indented: 0 };
  fc.assert(
    fc.property(markdown, (given) => {
      const { text, indented } = disarm(given);
      expect([...runByComrak(text), ...runByRegex(text)]).toEqual([]);
      expect(words(text)).toBe(words(given));
      expect(disarm(text).text).toBe(text);
      const live = [...runByComrak(given), ...runByRegex(given)];
      expect(commandsIn(given)).toEqual(expect.arrayContaining(live));
      seen.live += Math.sign(live.length);
      seen.leftInCode += Number(/^\/merge/m.test(text));
      seen.indented += Number(indented);
    }),
    RUNS,
  );
  for (const count of Object.values(seen)) expect(count).toBeGreaterThan(100);
});

it('leaves none in an edit, whatever is stored, and indents code without changing it', () => {
  fc.assert(
    fc.property(markdown, markdown, (stored, above) => {
      for (const given of [stored, `${above}\n${stored}`, stored.slice(stored.indexOf('\n') + 1)]) {
        const { text, commands } = disarm(given, stored);
        expect(runByComrak(text)).toEqual([]);
        // Such a GitLab would have removed them from the stored text.
        if (runByRegex(stored).length === 0) expect(runByRegex(text)).toEqual([]);
        if (commands.length === 0) expect(codeBlocksIn(text)).toEqual(codeBlocksIn(given));
      }
    }),
    { ...RUNS, numRuns: RUNS.numRuns / 3 },
  );
});

it('follows the regular expression exactly', () => {
  fc.assert(
    fc.property(markdown, (given) => {
      const text = given.replaceAll('\r', '');
      expect([...linesFoundByRegex(text)].length > 0).toBe(runByRegex(text).length > 0);
    }),
    RUNS,
  );
});

it.each(['Term\n: meaning\n  ```\n/merge', '- step\n<br>\n```\nlog\n\n/merge\n\n```', '/loc\u212a'])(
  'keeps the command in %j as text',
  (given) => {
    expect(runByComrak(given)).toHaveLength(1);
    expect(disarm(given).text).toBe(given.replace(/\/merge|\/loc\u212a/, '`$&`'));
  },
);

it.each([
  '```suggestion:-0+0\r\n/merge\r\n```',
  'Use `a` and ``b`` ``c``:\n```sh\n/close `now`\n```',
  '````suggestion\n/merge\n````',
  '1. Run\n   ```\n   /close\n   ```\n\n```\n/merge\n```',
  '<!-- Say why -->\n<details><summary>Log</summary>\n\n```\n/merge\n```\n\n</details>',
  '    /merge\n\n/usr/bin\n/путь',
])('leaves %j as it is', (text) => {
  expect(disarm(text)).toEqual({ text, commands: [], indented: false });
});

it.each([
  ['~~~\n/merge\n~~~', ' ~~~\n /merge\n ~~~'],
  ['````suggestion\n```\n/merge\n\n\tb\n````', ' ````suggestion\n ```\n /merge\n\n \tb\n ````'],
])('indents %j, in which GitLab 16.0 would run the command', (given, text) => {
  expect(runByRegex(given)).toContain('/merge');
  expect(disarm(given)).toEqual({ text, commands: [], indented: true });
  expect(codeBlocksIn(text)).toEqual(codeBlocksIn(given));
});

it.each([
  '/login returns 500',
  '~~~\n/close\n~~~',
  '<!--\n/label ~bug\n-->',
  '>>>\n/close\n>>>',
  '- [ ] Label it\n/label ~bug',
  '<details>\n/close\n</details>',
])('leaves the stored %j as it is', (part) => {
  const text = `- [x] Fix\n\n${part}\n\nMore`;
  expect(disarm(text).text).not.toBe(text);
  expect(disarm(text, `- [ ] Fix\r\n\r\n${part}`).text).toBe(text);
});

it.each([
  ['/close', '/close'],
  ['<!--\n/close\n-->', '/close'],
  ['```\n/new_command\n```', '/new_command'],
  ['/login', '/new_command'],
  ['<!-->\n/close', '<!-->\n/close'],
  ['> ```\n> a\n/close', '> ```\n> a\n/close'],
])('with %j stored, keeps the command in %j as text', (stored, text) => {
  expect(disarm(text, stored).text).toBe(text.replace(/\/\w+$/, '`$&`'));
});

// Work that grew with the square of these would take minutes.
it.each([
  '\n',
  '`',
  '`\n',
  '<\n',
  '<a>\n',
  '</\n',
  '```a\n',
  '>>>a\n',
  '- a\n',
  '/a and an argument too\n',
  ' ',
  '> ',
  '[a](',
  '<!--\n',
])('takes a megabyte of %j', (unit) => {
  const text = `\`\`\`\n/close\n\`\`\`\n<a>\n\n${unit.repeat(1_000_000 / unit.length)}\n\n/merge`;
  expect(disarm(text, `${text}d`).text.slice(-8)).toMatch(/`\/merge`| \/merge/);
});

it.each(['- ', '> ', '1. ', ' ', '`', '[a]('])('keeps a code block above a long run of %j', (unit) => {
  const text = `\`\`\`\n/close\n\`\`\`\n\n${unit.repeat(200_000)}a`;
  expect(disarm(text).text === text).toBe(true);
});

it('refuses more than GitLab takes, and more command lines than any text has', () => {
  expect(() => disarm('é'.repeat(524_289))).toThrow("1048578 bytes, and GitLab's limit is 1048576");
  expect(disarm('/a\n'.repeat(50_000)).commands).toEqual(['/a']);
  expect(() => disarm('/a\n'.repeat(50_001))).toThrow('over 50000 lines');
});
