// Every id, URL and next step that an action prints works in the actions that take it.
import { readFileSync } from 'node:fs';
import { execFileSync } from 'node:child_process';
import { jest } from '@jest/globals';
import { DOMAINS } from '../../src/domains.js';
import { actions } from '../support/actions.js';
import { useEmbedded } from '../support/embedded.js';
import { useGitLab } from '../support/server.js';
import { argumentsFor } from './arguments.js';
import { NEEDS_STATE, SHA } from './particulars.js';
import { expectOfEach, run } from './run.js';

jest.setTimeout(300_000);

const gitlab = useGitLab();
const server = useEmbedded(gitlab);

const pathOf = ({ rest }) => rest?.route.split(' ')[1] ?? '';
const shapeOf = (action) => pathOf(action).replace(/:\w+/g, ':');

/** The fields of a row that a route's variable may be filled from. */
function fieldsFor(variable: string) {
  if (/^(sha|commit_sha)$/.test(variable)) return ['id', 'short_id'];
  if (/^(branch|environment)$/.test(variable)) return ['name'];
  return [variable, variable.split('_').at(-1)];
}

test('a list shows what the actions on its rows take', () => {
  const lists = actions.filter(({ rest }) => rest?.list && rest.show);
  const shapes = actions.map(shapeOf);
  const pairs = lists.flatMap((list) => {
    const below = `${shapeOf(list)}/:`;
    return actions
      .filter((_action, index) => shapes[index].startsWith(below))
      .flatMap((action) => {
        const variable = pathOf(action).split('/')[pathOf(list).split('/').length]?.slice(1);
        // A variable that is no parameter is looked up from one, as a milestone's id is from its iid.
        return action.params[variable] ? [{ id: `${list.id} for ${action.id}`, list, variable }] : [];
      });
  });
  expect(pairs.length).toBeGreaterThan(200);
  // These share a route with a list, and are for values that come from elsewhere. GitLab lists no upload's secret.
  const related = pairs.filter(
    ({ id }) => !/(issue.get_by_id|discover_project.resolve|upload_delete_by_secret)$/.test(id),
  );
  return expectOfEach(related, ({ list, variable }) =>
    expect(list.rest.show.filter((field) => fieldsFor(variable).includes(field))).not.toEqual([]),
  );
});

test('a list across projects shows the project of each numbered row', () =>
  expectOfEach(
    actions.filter(({ rest, params }) => rest?.list && rest.show?.includes('iid') && !params.project_id?.spec.required),
    ({ rest }) => expect(rest.show.join()).toMatch(/project_id|web_url|references\.full/),
  ));

/** As GitLab's routes write them, with the parameters that each one stands for. */
const LINKS = [
  ['WEB/-/issues/7', { issue_iid: 7 }],
  ['WEB/-/work_items/7#note_9', { issue_iid: 7, note_id: 9 }],
  ['demo/app#7', { issue_iid: 7 }],
  ['WEB/-/merge_requests/7#note_9', { merge_request_iid: 7, note_id: 9 }],
  ['demo/app!7', { merge_request_iid: 7 }],
  ['WEB/-/pipelines/7', { pipeline_id: 7 }],
  ['WEB/-/jobs/7', { job_id: 7 }],
  ['WEB/-/milestones/7', { milestone_iid: 7 }],
  ['WEB/-/environments/7', { environment_id: 7 }],
  ['WEB/-/packages/7', { package_id: 7 }],
  [`WEB/-/commit/${SHA}#note_9`, { sha: SHA, commit_sha: SHA, note_id: 9 }],
  ['WEB/-/releases/v1', { tag_name: 'v1' }],
  ['WEB/-/wikis/ops/servers', { slug: 'ops/servers' }],
] as const;

test.each(LINKS)('%s stands for its object in each action that needs one', (link, named) => {
  const takers = actions.filter(
    (action) =>
      action.params.project_id &&
      Object.keys(named)[0] in argumentsFor(action, 'least') &&
      !NEEDS_STATE.test(action.id),
  );
  return expectOfEach(takers, async (action) => {
    const others = Object.entries(argumentsFor(action, 'least')).filter(([name]) => !(name in named));
    const plain = Object.entries(named).filter(([name]) => action.params[name]);
    const requestsWith = async (project_id, more = []) =>
      (await run(gitlab, server, action, { ...Object.fromEntries([...others, ...more]), project_id })).requests;
    const expected = await requestsWith('demo/app', plain);
    expect(expected).not.toEqual([]);
    expect(await requestsWith(link.replace('WEB', `${gitlab.url}/demo/app`))).toEqual(expected);
  });
});

test('a next step or a message names only actions that exist, and parameters that they take', () => {
  const files = execFileSync('git', ['ls-files', 'src/actions', 'src/workflows', 'src/core'], { encoding: 'utf8' });
  const texts = files
    .trim()
    .split('\n')
    .flatMap((file) => readFileSync(file, 'utf8').match(/(['`])[A-Z].* .*\1/g) ?? []);
  const mentions = texts.flatMap((text) =>
    [...text.replace(/\$\{.*?\}/g, '').matchAll(/(?<![\w.])(([a-z_]+)\.[a-z_]{3,})\b(?: with ([a-z]+_[a-z_]+))?/g)]
      .filter(([, , domain]) => domain in DOMAINS)
      .map(([, id, , param]) => ({ id, param })),
  );
  return expectOfEach(mentions, ({ id, param }) => {
    const named = actions.filter((action) => action.id.startsWith(id));
    expect(named.filter(({ params }) => !param || params[param])).not.toEqual([]);
  });
});

test('each next step that gives a call can be made as it stands', async () => {
  const steps = [];
  for (const action of actions.filter(({ kind }) => kind !== 'read')) {
    const args = argumentsFor(action, 'least');
    for (const step of (await run(gitlab, server, action, args)).data?.next_steps ?? []) {
      const words = step.match(/\w+\.\w+/g) ?? [];
      const next = actions.find(({ id }) => words.includes(id));
      const values = [...step.matchAll(/"?(\w+)"?: ?(\d+|"[^"]*")/g)].map(([, name, value]) => [
        name,
        JSON.parse(value),
      ]);
      // A step leaves out what the call itself was given.
      const carried = Object.entries(args).filter(([name]) => next?.params[name]?.spec.required);
      if (next) steps.push({ id: `${action.id}: ${step}`, next, args: Object.fromEntries([...carried, ...values]) });
    }
  }
  await expectOfEach(steps, async ({ next, args }) => {
    const { isError, text } = await run(gitlab, server, next, args);
    expect(isError && text).toBe(false);
  });
});
