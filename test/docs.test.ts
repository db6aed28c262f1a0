import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { flagOf, variableOf } from '../src/config/option-names.js';
import { OPTION_ENTRIES } from '../src/config/options.js';

const read = (file) => readFileSync(file, 'utf8');
const pages = [
  'README.md',
  'CHANGELOG.md',
  ...readdirSync('docs', { recursive: true }).map((name) => join('docs', name)),
].filter((file) => file.endsWith('.md'));

it('the configuration page lists each option as the code has it', () => {
  const table = read('docs/configuration.md').split('## Options')[1].split('\n## ')[0].replace(/[`\\]/g, '');
  const rows = table
    .trim()
    .split('\n')
    .slice(2)
    .map((row) =>
      row
        .split('|')
        .slice(1, -1)
        .map((cell) => cell.trim()),
    );
  expect(rows).toEqual(
    OPTION_ENTRIES.map(([name, option]) => [
      option.secret ? variableOf(name) : flagOf(name),
      option.default ?? '',
      option.help,
    ]),
  );
});

it('every link between pages leads to a file and heading that exist', () => {
  const anchors = (file) =>
    (read(file).match(/(?<=^#+ ).*/gm) ?? []).map((title) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = pages.flatMap((page) =>
    [
      ...read(page)
        .replace(/```[^]*?```|`[^`\n]*`/g, '')
        .matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g),
    ]
      .filter(([, path, anchor]) => {
        const target = path ? join(dirname(page), path) : page;
        return !existsSync(target) || (anchor && !anchors(target).includes(anchor));
      })
      .map(([link]) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});
