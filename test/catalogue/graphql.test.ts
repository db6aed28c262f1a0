// Every GraphQL document that an action sends, against the schema of each kind of GitLab.
import { jest } from '@jest/globals';
import { buildSchema, findBreakingChanges } from 'graphql';
import { meets } from '../../src/core/gitlab/edition.js';
import { SCHEMA } from '../../src/stand-in/graphql/schema.js';
import { actions } from '../support/actions.js';
import { useEmbedded } from '../support/embedded.js';
import { useGitLab } from '../support/server.js';
import { argumentsFor } from './arguments.js';
import { GRAPHQL, usesGraphql } from './graphql/made-up.js';
import { answerFrom } from './graphql/schema-gitlab.js';
import { hasSchemas, newestSchema, oldSchema } from './graphql/schemas.js';
import { expectOfEach, run } from './run.js';

jest.setTimeout(300_000);

const gitlab = useGitLab();

const SERVERS = [
  { name: 'the newest Enterprise Edition', version: '19.5.0-ee', enterprise: true, schema: newestSchema },
  { name: 'the Community Edition', version: '19.5.0', enterprise: false, schema: newestSchema },
  { name: 'GitLab 16.3', version: '16.3.0-ee', enterprise: true, schema: oldSchema },
];

/** Without what the action says that this GitLab lacks, which would be refused before any request. */
function within(edition: any, args: any, params: any) {
  const isMet = (value, spec) =>
    (spec.needs ?? []).every((need) => meets(edition, need) || need.onlyFor?.includes(value) === false) &&
    (!spec.items || value.every((item) => isMet(item, spec.items.spec)));
  const kept = Object.entries(args).filter(([name, value]) => isMet(value, params[name].spec));
  return Object.fromEntries(
    kept.map(([name, value]) => {
      const { members } = params[name].spec;
      return [name, members ? within(edition, value, members) : value];
    }),
  );
}

/** The least, the most, and the least with each value of each choice. */
function callsOf(action: any) {
  const least = argumentsFor(action, 'least');
  const most = { ...argumentsFor(action, 'most'), ...(action.params.fields && { fields: ['*'] }) };
  const choices = Object.entries<any>(action.params).flatMap(([name, { spec }]) => {
    const values = spec.enum ?? spec.items?.spec.enum?.map((value) => [value]) ?? [];
    return values.map((value) => ({ ...least, [name]: value }));
  });
  return [least, most, ...(action.params.last ? [{ ...least, last: 100 }] : []), ...choices];
}

(hasSchemas ? describe : describe.skip)('with the schemas in REFERENCE_DATA_DIR', () => {
  describe.each(SERVERS)('$name', ({ schema, version, enterprise }) => {
    const server = useEmbedded(gitlab);
    const edition = { version, enterprise };

    test('can run every document that it is sent', () =>
      expectOfEach(actions, async (action) => {
        if (!usesGraphql(action) || !meets(edition, action.needs ?? {})) return;
        for (const args of callsOf(action)) {
          const problems: string[] = [];
          const script = () => {
            gitlab.on('GET', '/version', { json: edition });
            gitlab.on('POST', GRAPHQL, ({ body }: any) => {
              const answer = answerFrom(schema(), body, edition);
              problems.push(...answer.problems.map((problem) => `${problem}, in ${body.query}`));
              return { json: answer.reply };
            });
          };
          const given = within(edition, args, action.params);
          const { isError, text, requests } = await run(gitlab, server, action, given, { script });
          expect([problems, isError && text]).toEqual([[], false]);
          if (action.graphql?.show) expect(requests.map(({ path }) => path)).toContain(GRAPHQL);
        }
      }));
  });

  // A type, field, argument or value that GitLab lacks counts as removed, and one that it types otherwise as changed.
  const beyondGitLab = (schema: string) =>
    findBreakingChanges(buildSchema(schema), newestSchema()).map(({ description }) => description);

  test("whatever fits the stand-in's schema fits GitLab's", () => {
    expect(beyondGitLab(SCHEMA)).toEqual([]);
    expect(beyondGitLab(`${SCHEMA} extend type Note { mood: String }`)).toEqual(['Note.mood was removed.']);
  });

  const ofItem = (selected: string) => `query { namespace(fullPath: "a") { workItem(iid: "1") { ${selected} } } }`;
  const notes = `notes { nodes { id body url system internal createdAt updatedAt resolved author { id username name } } }`;

  test.each([
    ['an unknown field', ofItem('headline'), /Cannot query field/],
    ['a number as a path', 'query { project(fullPath: "7") { id } }', /not a full path/],
    ['a bare id', 'query { workItem(id: "7") { id } }', /not a global id/],
    ['an id of another type', 'query { workItem(id: "gid://gitlab/Note/7") { id } }', /not a global id of WorkItem/],
    ['a paid field', ofItem('widgets { ... on WorkItemWidgetWeight { weight } }'), /Community Edition has no/],
    [
      'too much',
      ofItem(`widgets { ... on WorkItemWidgetNotes { discussions { nodes { ${notes} more: ${notes} } } } }`),
      /complexity is/,
    ],
  ])('the check refuses %s', (_what, query, problem) =>
    expect(answerFrom(newestSchema(), { query }, { enterprise: false }).problems.join()).toMatch(problem),
  );
});
