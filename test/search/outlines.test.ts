import { Catalog } from '../../src/core/action/catalog.js';
import { Policy } from '../../src/core/policy/policy.js';
import { DOMAINS } from '../../src/domains.js';
import { outlineReader, outlinesOf } from '../../src/search/outlines.js';
import { searchResults } from '../../src/search/search-results.js';
import { actions } from '../support/actions.js';

const outlineOf = outlineReader(outlinesOf(actions));
const outlined = actions.map(({ id }) => outlineOf(id));
const match: any = { score: 1, fits: () => true };

test.each([
  [{}, 'write'],
  [{ defaultProject: 'demo/app', tier: 'free' }, 'read'],
  [{ allowedProjects: ['demo'], excludeTools: ['branch', 'issue.delete'] }, 'write'],
])('with %j and a token that may %s, an outline is judged and shown as its action is', async (options, access) => {
  const settings: any = { toolPrefix: 'gitlab', excludeTools: [], allowedProjects: [], ...options };
  const scopes: any = { lookUp: async () => {}, known: () => access };
  const policy = new Policy(new Catalog(DOMAINS, settings), settings, scopes);
  const shown = async (all) =>
    (await policy.offered(all, { id: 'a', token: 'a' })).map((action) =>
      searchResults([{ match, action }], settings, false),
    );
  const expected = await shown(actions);
  expect(expected.length).toBeGreaterThan(200);
  expect(JSON.stringify(await shown(outlined))).toBe(JSON.stringify(expected));
});
