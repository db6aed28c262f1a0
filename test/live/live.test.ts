// The program behind `npm run test:live`, where things go wrong. .ci/check-live.js has the run in which all passes.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { namesGitLab } from '../../live/target.js';
import { cleanEnv } from '../support/process.js';
import { useGitLab, writes } from '../support/server.js';

const gitlab = useGitLab();
beforeAll(() => void execFileSync(process.execPath, ['scripts/compile.js', 'live', 'live/main.ts']));

function start(env = {}) {
  const child = spawn(process.execPath, ['build/live/main.js'], {
    env: cleanEnv({ GITLAB_URL: gitlab.url, GITLAB_TOKEN: gitlab.token, ...env }),
    detached: true,
  });
  const ended = Promise.all([once(child, 'close'), text(child.stdout), text(child.stderr)]);
  return {
    /** As a terminal does, to the whole process group. */
    pressCtrlC: () => process.kill(-child.pid!, 'SIGINT'),
    ended: ended.then(([[code], out, err]) => ({ code, output: out + err })),
  };
}

const paths = () => gitlab.state.projects.map(({ path }) => path);
const SEEDED = ['app', 'cli', 'shop'];
const REFUSAL = { status: 400, json: { message: 'Not today' } };

test.each([undefined, '', ' '])('%j as the URL names no GitLab', (GITLAB_URL) =>
  expect(namesGitLab({ GITLAB_URL, GITLAB_TOKEN: gitlab.token })).toBe(false),
);

test('without a token, it starts nothing', async () => {
  const { code, output } = await start({ GITLAB_TOKEN: '' }).ended;
  expect([code, output, gitlab.requests]).toEqual([2, expect.stringContaining('Name that GitLab'), []]);
});

test('a failure and skips are named, the other flows run, and only its own project is changed', async () => {
  const others = structuredClone(
    gitlab.state.projects.map(({ issues, settings, branches }) => [issues, settings, branches]),
  );
  gitlab.state.settings.edition.version = '17.11.2-ee';
  gitlab.on('POST', '/projects/:id/merge_requests', REFUSAL);
  gitlab.on('GET', '/projects/:id/runners', { json: [] });
  const { code, output } = await start().ended;

  expect(output).toMatch(/^FAILED +merge request and review\n +merge_request.create: .*Not today/m);
  expect(output).toMatch(/^skipped +merge: it builds on "merge request and review"$/m);
  expect(output).toMatch(/^ok +work item\nskipped +work item list: it needs GitLab 18.1$/m);
  expect(output).toMatch(/^skipped +pipeline wait: the project has no runner online\nok +removal: deleted$/m);
  expect([code, output]).toEqual([1, expect.stringContaining('1 failed, 4 skipped')]);
  expect(gitlab.state.projects.map(({ issues, settings, branches }) => [issues, settings, branches])).toEqual(others);
  const places = new Set(writes(gitlab).map(({ path }) => path.split('/', 3).join('/')));
  expect([...places]).toEqual(['/projects', '/projects/101', '/api/graphql']);
});

test.each([
  ['while the project is created', '/projects'],
  ['in a flow', '/projects/:id/repository/branches'],
])('Ctrl-C %s removes it, and so does a second one', async (_when, path) => {
  const [held, removal] = [gitlab.hold('POST', path), gitlab.hold('DELETE', '/projects/:id')];
  const { pressCtrlC, ended } = start();
  await held.arrived;
  pressCtrlC();
  if (path === '/projects') held.release();
  await removal.arrived;
  pressCtrlC();
  removal.release();
  const { code, output } = await ended;
  expect([code, output, paths()]).toEqual([130, expect.stringContaining('removal: deleted'), SEEDED]);
});

test('a project whose creation got no answer is found, and may stay scheduled for deletion', async () => {
  gitlab.on('POST', '/projects', async (_request, usual) => (await usual(), { status: 502, html: 'Bad gateway' }));
  gitlab.on('DELETE', '/projects/:id', REFUSAL, { skip: 1 });
  const { code, output } = await start().ended;
  expect([code, output]).toEqual([1, expect.stringMatching(/removal: scheduled for deletion as demo\/mcp-live-test-/)]);
  expect(gitlab.state.projects.at(-1)!.settings.marked_for_deletion_on).toBeTruthy();
});

test("another's project of the same name is left alone", async () => {
  gitlab.on('POST', '/projects', ({ body }: any) => {
    gitlab.state.projects[0].path = body.name;
    return { status: 400, json: { message: { path: ['has already been taken'] } } };
  });
  const { code, output } = await start().ended;
  expect([code, output]).toEqual([1, expect.stringContaining('removal: none was created')]);
  expect(writes(gitlab).map(({ method }) => method)).toEqual(['POST']);
});

test('in a group, it creates a project only where it could remove one', async () => {
  const inGroupAs = async (access_level: number) => {
    gitlab.on('GET', '/groups/20/members/all/1', { json: { id: 1, access_level } });
    await start({ GITLAB_LIVE_GROUP: 'platform' }).ended;
    return writes(gitlab).map(({ body }: any) => String(body.namespace_id));
  };
  gitlab.on('POST', '/projects', REFUSAL);
  expect([await inGroupAs(40), await inGroupAs(50)]).toEqual([[], ['20']]);
});
