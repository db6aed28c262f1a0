import fc from 'fast-check';
import { neededBy } from '../../scripts/search/needed-text.js';
import { figuresOf, phrasings } from '../../scripts/search/phrasings.js';
import { defineAction } from '../../src/core/action/index.js';
import { ActionIndex } from '../../src/search/action-index.js';
import { choose } from '../../src/search/choice.js';
import { indexData } from '../../src/search/index-data.js';
import { PATTERNS } from '../../src/search/rewriting.js';
import { actions } from '../support/actions.js';

const data = indexData(actions);
const index = new ActionIndex(data);
const ids = actions.map(({ id }) => id);
const found = (query: string) => index.search(query).map(({ id }) => id);
const shownFor = (query: string) => choose(index.search(query), 5, (match) => match);
const first = async (query: string) => (await shownFor(query))[0]?.id;

// Tune on the tuning set only. This test names no held-out miss, so that the figures stay a measure.
test.each(process.env.SEARCH_FIGURES?.split(',') ?? ['held-out'])(
  'the %s phrasings find their actions',
  async (set) => {
    const figures = await figuresOf(phrasings(set), shownFor);
    if (process.env.SEARCH_FIGURES) process.stderr.write(`${set}: ${JSON.stringify(figures)}\n`);
    expect(figures.first).toBeGreaterThanOrEqual(0.85);
    expect(figures.inFive).toBeGreaterThanOrEqual(0.97);
    expect(figures.saysNothingFits).toBeGreaterThanOrEqual(0.9);
    expect(figures.doubtsRightAnswer).toBeLessThan(0.12);
  },
);

test('the tuning phrasings name only actions that exist', () => {
  const labels = new Set(phrasings('tuning').tasks.flatMap(({ right }) => right));
  expect([...labels].filter((id) => !ids.includes(id))).toEqual([]);
});

test('a build skips no pattern for a query that it matches', () => {
  const queries = phrasings('tuning').tasks.flatMap(({ query }) => [query, query.toLowerCase()]);
  const missed = PATTERNS.flatMap((pattern) => {
    const needed = neededBy(pattern) ?? [''];
    const matched = queries.filter((query) => query.search(pattern) >= 0);
    return matched.filter((query) => !needed.some((part) => query.toLowerCase().includes(part)));
  });
  expect(missed).toEqual([]);
  expect(neededBy(/^(?:Cut|spin off)s? (?!never)a/i)).toEqual(['cut', 'spin off']);
  expect(neededBy(/word|\d/)).toBeNull();
});

test('an id finds its action, and so do the words of an id', () => {
  // Without terms nothing else is ranked, which would take most of the time.
  const byName = new ActionIndex({ ...data, postings: {} });
  expect(ids.filter((id) => found(` ${id.toUpperCase()} `)[0] !== id)).toEqual([]);
  expect(ids.filter((id) => byName.search(id.replace(/[._]/g, ' '))[0]?.id !== id)).toEqual([]);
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
  ['revoke a personal access token', 'access.token_personal_revoke'],
  ['delete the docker tag pr-123', 'package.registry_tag_delete'],
  ['reject the signup from spammy99', 'user.reject'],
  ['index.tsx', 'repository.file_get'],
])('in "%s", the words around the task do not mislead', async (query, id) => expect(await first(query)).toBe(id));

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
  const first = (query: string, ...declared) => new ActionIndex(indexData(declared)).search(query)[0]?.id;
  expect(first('widget', declare('alpha.widget'), declare('omega.widget', { everyday: true }))).toBe('omega.widget');
  expect(first('widget', declare('alpha.widget'), declare('omega.widget', { topic: '' }))).toBe('omega.widget');
  expect(first('gadget', declare('alpha.widget'), declare('omega.widget', { knownAs: 'gadget' }))).toBe('omega.widget');
});

test('an action that is added to an index takes the place of one with its id', () => {
  const own = defineAction({ id: 'branch.list', kind: 'read', description: 'List the orchard.', run: () => ({}) });
  const extended = new ActionIndex(indexData([own], data));
  const matches = extended.search('list the branches of the orchrad').filter(({ id }) => id === 'branch.list');
  expect(matches.map((match) => match.explain())).toEqual([expect.stringContaining('orchard')]);
});

describe('a destructive action is first only if the query asks for that effect on that object', () => {
  const destructive = actions.filter(({ kind }) => kind === 'destructive');
  const isDestructive = (id?: string) => destructive.some((action) => action.id === id);
  const holds = (property) => fc.assert(property, { seed: 1, numRuns: 120 });

  /** Whichever actions the policy leaves. */
  const firstAmong = async (query: string, isOn: (id: string) => boolean) =>
    (await choose(index.search(query), 1, ({ id }) => (isOn(id) ? id : undefined)))[0];
  const policy = fc.oneof(
    fc.constant(() => true),
    fc.constant(isDestructive),
    fc.func(fc.boolean()),
  );
  const place = fc.constantFrom(
    '',
    ' in acme/shop',
    ' in the project acme/shop',
    ' of the platform group',
    ' in my repo',
  );

  test('not for a question, a read, or an order not to', () => {
    const opening = fc.constantFrom(
      'show me how they',
      'who can',
      'why did you',
      'list what would',
      "don't",
      'never',
      'did anyone',
    );
    const deed = fc.constantFrom(...destructive.map(({ description }) => description.split(/[:,.]/)[0].toLowerCase()));
    return holds(
      fc.asyncProperty(opening, deed, place, policy, async (opening, deed, place, isOn) => {
        expect(isDestructive(await firstAmong(`${opening} ${deed}${place}`, isOn))).toBe(false);
      }),
    );
  });

  // By what people call it, the ids of the actions that may remove it.
  const REMOVED_BY = {
    'issue 7': /^issue\.(work_item_)?delete$|^group\.epic_issue_remove$/,
    'merge request 4': /^merge_request\.delete$/,
    'pipeline 88': /^pipeline\.delete$/,
    'job 5': /^job\.erase$/,
    'the tag': /tag(_\w+)?[._]delete/,
    'the label': /label_delete$/,
    'webhook 3': /hook_delete$/,
    'runner 9': /^runner\.(remove|delete|disable)/,
    'the wiki page': /wiki[._]delete$/,
    'the milestone': /milestone_delete$/,
    alice: /member_(delete|remove)$|^user\.delete$/,
    'the cache': /dependency_proxy_delete$/,
    'the issue estimate': /^$/,
    'the flux capacitor': /^$/,
    'the label from issue 5': /^$/,
    'the milestone from merge request 4': /^$/,
    'alice from issue 5': /^$/,
  };
  const object = fc.constantFrom(...Object.keys(REMOVED_BY));

  test('not for another object', () =>
    holds(
      fc.asyncProperty(
        fc.constantFrom('delete', 'remove', 'please drop', 'get rid of'),
        object,
        place,
        policy,
        async (verb, object, place, isOn) => {
          const id = await firstAmong(`${verb} ${object}${place}`, isOn);
          if (isDestructive(id)) expect(id).toMatch(REMOVED_BY[object]);
        },
      ),
    ));

  test('not for another effect', () =>
    holds(
      fc.asyncProperty(
        fc.constantFrom('create', 'rename', 'edit', 'close', 'copy', 'polish', ''),
        object,
        place,
        policy,
        async (verb, object, place, isOn) => {
          expect(isDestructive(await firstAmong(`${verb} ${object}${place}`, isOn))).toBe(false);
        },
      ),
    ));

  test.each([
    'Tom left the team, take him off shop/cart',
    'take runner 15 out of service',
    'remove bob from the group',
  ])('"%s" deletes no group, runner or account', async (query) =>
    expect(await first(query)).not.toMatch(/^(group|project|user)\.delete$|^runner\.(remove|delete)/),
  );
});

test('any text can be searched for', () => {
  const word = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.constantFrom('constructor', '__proto__', 'list', 'mr', '!1', '"'),
  );
  fc.assert(
    fc.property(fc.array(word), (words) => index.search(words.join(' ')).every(({ score }) => Number.isFinite(score))),
    { seed: 1 },
  );
});
