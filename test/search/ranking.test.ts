import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { ActionIndex } from '../../src/core/search/action-index.js';
import { EVERYDAY } from '../../src/core/search/vocabulary.js';
import { actions } from '../support/actions.js';

const index = new ActionIndex(actions);
const ids = actions.map(({ id }) => id);
const found = (query: string) => index.search(query).map(({ action }) => action.id);

/** Each line holds the ids that are right, a tab, and a model-labelled phrasing. */
function phrasings(file: string) {
  const lines = readFileSync(`test/search/${file}.tsv`, 'utf8').trim().split('\n');
  return lines.map((line) => line.split('\t')).map(([right, query]) => ({ right: right.split('|'), query }));
}

// Tune on tuning.tsv only. This test names no held-out miss, so that the figure stays a measure.
test.each(['tuning', 'held-out'])('on the %s phrasings, 80%% come first and 95%% in the top five', (file) => {
  const rows = phrasings(file);
  expect(ids).toEqual(expect.arrayContaining(rows.flatMap(({ right }) => right)));
  const share = (top: number) =>
    rows.filter(({ right, query }) =>
      found(query)
        .slice(0, top)
        .some((id) => right.includes(id)),
    ).length / rows.length;
  const [first, topFive] = [share(1), share(5)];
  if (process.env.SEARCH_FIGURES)
    process.stderr.write(`${file}: ${rows.length} phrasings, ${first} first, ${topFive} in five\n`);
  expect(first).toBeGreaterThanOrEqual(0.8);
  expect(topFive).toBeGreaterThanOrEqual(0.95);
});

test('an id finds its action, and the words of an id find it among the first five', () => {
  expect(ids.filter((id) => found(` ${id.toUpperCase()} `)[0] !== id)).toEqual([]);
  expect(ids.filter((id) => !found(id.replace(/[._]/g, ' ')).slice(0, 5).includes(id))).toEqual([]);
});

test.each(['"list branches"', 'list/show branches', 'listBranches', 'LIST BRANCHES', 'lsit brnaches'])(
  '%s reads as its plain words',
  (query) => expect(found(query)[0]).toBe('branch.list'),
);

test('the everyday actions exist', () => expect(ids).toEqual(expect.arrayContaining([...EVERYDAY])));

test('any text can be searched for', () => {
  const word = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.constantFrom('constructor', '__proto__', 'list', 'mr', '!1', '"'),
  );
  fc.assert(
    fc.property(fc.array(word), (words) => index.search(words.join(' ')).every(({ score }) => score >= 0)),
    { seed: 1 },
  );
});
