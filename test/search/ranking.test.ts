import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { defineAction } from '../../src/core/action/index.js';
import { ActionIndex } from '../../src/search/action-index.js';

import { actions } from '../support/actions.js';

const index = new ActionIndex(actions);
const ids = actions.map(({ id }) => id);
const found = (query: string) => index.search(query).map(({ action }) => action.id);

/** Each line holds the ids that are right, a tab, and a model-labelled phrasing. */
function phrasings(file: string) {
  const lines = readFileSync(`test/search/${file}.tsv`, 'utf8').trim().split('\n');
  return lines.map((line) => line.split('\t')).map(([right, query]) => ({ right: right.split('|'), query }));
}

/** For each phrasing, the place of the first right action, from 0. */
function placesIn(file: string) {
  const rows = phrasings(file);
  expect(ids).toEqual(expect.arrayContaining(rows.flatMap(({ right }) => right)));
  const places = rows.map(({ right, query }) => found(query).findIndex((id) => right.includes(id)));
  if (process.env.SEARCH_FIGURES)
    process.stderr.write(`${file}: ${rows.length} phrasings, ${share(places, 1)} first, ${share(places, 5)} in five\n`);
  return places;
}

const share = (places: number[], top: number) =>
  places.filter((place) => place >= 0 && place < top).length / places.length;

// Tune on tuning.tsv only. This test names no held-out miss, so that the figure stays a measure.
test.each([[['tuning']], [['held-out', 'held-out-blind']]])(
  'in %j, 80%% come first and 95%% in the top five',
  (files) => {
    const places = files.flatMap(placesIn);
    expect(share(places, 1)).toBeGreaterThanOrEqual(0.8);
    expect(share(places, 5)).toBeGreaterThanOrEqual(0.95);
  },
);

test('an id finds its action, and the words of an id find it among the first five', () => {
  expect(ids.filter((id) => found(` ${id.toUpperCase()} `)[0] !== id)).toEqual([]);
  expect(ids.filter((id) => !found(id.replace(/[._]/g, ' ')).slice(0, 5).includes(id))).toEqual([]);
});

test.each(['"list branches"', 'list/show branches', 'listBranches', 'LIST BRANCHES', 'lsit brnaches'])(
  '%s reads as its plain words',
  (query) => expect(found(query)[0]).toBe('branch.list'),
);

test.each([
  ['create an issue about the broken pipeline', 'issue.create'],
  ['create a branch called release-notes', 'branch.create'],
  ['find the MR that introduced commit abc1234', 'repository.commit_merge_requests'],
  ['how do I delete a branch', 'branch.delete'],
  ['issue 9 is done, close it', 'issue.update'],
  ['close #31', 'issue.update'],
  ['get PR #55', 'merge_request.get'],
  ['pipeline.jobs', 'job.list'],
  ['please delete issue 7 from the project acme/shop', 'issue.delete'],
  ['delete the merge request 4 in repo acme/shop', 'merge_request.delete'],
  ['delete the project acme/shop with all its issues', 'project.delete'],
  ['delete the project shop from the group acme', 'project.delete'],
  ['delete project acme/shop issue 7', 'issue.delete'],
  ["delete project acme/shop's issue 7", 'issue.delete'],
  ['in the project acme/shop delete issue 7', 'issue.delete'],
  ['delete group 12 variable TOKEN', 'ci_variable.group_delete'],
  ['delete project acme/shop for good', 'project.delete'],
  ['index.tsx', 'repository.file_get'],
])('in "%s", the words around the task do not mislead', (query, id) => expect(found(query)[0]).toBe(id));

test.each(['remove alice from the project acme/shop', 'delete snippet 4 in my repo', 'delete the runner of the group'])(
  '"%s" does not offer to delete the place itself',
  (query) =>
    expect(
      found(query)
        .slice(0, 3)
        .filter((id) => /^(project|group)\.delete$/.test(id)),
    ).toEqual([]),
);

test('a declaration decides how search finds its action', () => {
  const declare = (id: string, words = {}) =>
    defineAction({ id, kind: 'read', description: 'Get it.', ...words, run: () => ({}) });
  const first = (query: string, ...declared) => new ActionIndex(declared).search(query)[0]?.action.id;
  expect(first('widget', declare('alpha.widget'), declare('omega.widget', { everyday: true }))).toBe('omega.widget');
  expect(first('widget', declare('alpha.widget'), declare('omega.widget', { topic: '' }))).toBe('omega.widget');
  expect(first('gadget', declare('alpha.widget'), declare('omega.widget', { knownAs: 'gadget' }))).toBe('omega.widget');
});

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
