// Every regular expression that is written as a literal in the server, against text made from its own pieces.
import { readFileSync } from 'node:fs';
import ts from 'typescript';
import { filesIn } from './leftovers.js';
import type { Run } from './run.js';

const [SMALL, LARGE] = [1000, 8000];
const MAX_GROWTH = 20;
const NOTICEABLE_MS = 3;

const NOT_EXPOSED = [
  // Only the operator's text reaches these.
  /^src\/(config|stand-in)\//,
  // A query is cut short before it is read.
  /^src\/search\/(rewriting|words)\.ts/,
  // These read declarations. `text` tries what a caller gives to a GraphQL action.
  /^src\/core\/\w+\/graphql\/(arguments|graphql|request|selection)\.ts/,
];

export function regexes(run: Run): Promise<void> {
  const found = filesIn('src')
    .filter((file) => !NOT_EXPOSED.some((pattern) => pattern.test(file)))
    .flatMap(literalsIn);
  const problems = run.sample(found).flatMap(({ place, regex }) => {
    for (const write of textsFor(regex)) {
      const best = (size: number): number => Math.min(...[1, 2, 3].map(() => cpuMs(regex, write(size))));
      if (cpuMs(regex, write(LARGE)) < NOTICEABLE_MS) continue;
      const [small, large] = [best(SMALL), best(LARGE)];
      if (large > NOTICEABLE_MS && large > MAX_GROWTH * small)
        return [`${place}: ${large.toFixed()} ms for ${LARGE} characters like ${JSON.stringify(write(24))}`];
    }
    return [];
  });
  run.none(`of ${run.sample(found).length} expressions, slower than their text`, problems);
  return Promise.resolve();
}

function literalsIn(file: string): { place: string; regex: RegExp }[] {
  const source = ts.createSourceFile(file, readFileSync(file, 'utf8'), ts.ScriptTarget.Latest);
  const literals: { place: string; regex: RegExp }[] = [];
  const visit = (node: ts.Node): void => {
    if (ts.isRegularExpressionLiteral(node)) {
      const end = node.text.lastIndexOf('/');
      const place = `${file}:${source.getLineAndCharacterOfPosition(node.end).line + 1}`;
      literals.push({ place, regex: new RegExp(node.text.slice(1, end), node.text.slice(end + 1)) });
    }
    node.forEachChild(visit);
  };
  visit(source);
  return literals;
}

/** A start that the expression may want, a piece many times over, and an end that makes it fail late. */
function* textsFor({ source }: RegExp): Generator<(size: number) => string> {
  if (!/[*+{]/.test(source)) return;
  const samples: Record<string, string> = {
    b: '',
    d: '1',
    s: ' ',
    S: 'a',
    w: 'a',
    W: '-',
    n: '\n',
    r: '\r',
    x1b: '\x1b',
  };
  const words = source
    .replace(/(?<!\\)(\(\?(<?[!=]|:)|\{[\d,]+\}|\[(\\.|[^\]])*\]|[()|^$*+?.])/g, '\0')
    .replace(/\\(x1b|.)/g, (_all, name: string) => samples[name] ?? name)
    .split('\0');
  const pairs = words.filter(Boolean).map((word, index, all) => word + (all[index + 1] ?? ''));
  const pieces = [...new Set([...words, ...pairs, ...words.map((word) => `${word} `), ...'a1A/.\n'])].filter(Boolean);
  for (const start of new Set(['', ...words]))
    for (const piece of start ? [start, ...'a1 '] : pieces)
      yield (size) => `${start}${piece.repeat(size / piece.length)}\0\n!`;
}

function cpuMs(regex: RegExp, text: string): number {
  const start = process.cpuUsage();
  text.replace(regex, '');
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}
