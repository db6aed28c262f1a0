import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { TokenCommand } from '../../src/adapters/login/token-command.js';
import { command } from '../../src/config/values.js';
import { ManualClock } from '../support/in-process.js';
import { run } from '../support/process.js';
import { startServer, useGitLab } from '../support/server.js';
import { useFolderPerTest } from '../support/temp-folder.js';

const gitlab = useGitLab({ basePath: '/gitlab' });
const home = useFolderPerTest('own-machine');
const at = (name) => join(home.path, name);
const runs = () => readFileSync(at('runs'), 'utf8').length;

/** A command that counts its runs, and prints what the test last gave. */
function printing(output: string, exitCode = 0) {
  writeFileSync(at('the output'), output);
  return `sh -c 'printf . >> "$0/runs"; cat "$0/the output"; cat "$0/the output" >&2; exit ${exitCode}' ${home.path}`;
}
const glab = (token, instance_url = gitlab.url, expiry_timestamp = undefined) =>
  JSON.stringify({ type: 'success', instance_url, token: { type: 'oauth2', token, expiry_timestamp } });

it('runs when first needed, and once more when many calls get a 401', async () => {
  const args = [`--token-command=${printing(gitlab.token)}`, '--log-level=debug'];
  const server = await startServer(gitlab, { token: '', args, env: { HOME: home.path } });
  expect(runs).toThrow('ENOENT');
  const callAll = async () =>
    (await Promise.all(Array.from({ length: 20 }, () => server.call('user.current')))).filter(({ isError }) => isError);
  expect([await callAll(), runs()]).toEqual([[], 1]);
  gitlab.state.tokens.find(({ token }) => token === gitlab.token).token = 'glpat-the-next-token';
  printing('glpat-the-next-token');
  expect([await callAll(), runs()]).toEqual([[], 2]);
  await server.close();
  expect(server.stderr.join()).not.toContain('glpat');
});

it('rests after a run that brought nothing new', async () => {
  const clock = new ManualClock();
  const source = new TokenCommand(printing('old'), gitlab.url, clock);
  await source.current();
  expect([await source.renew('old'), await source.renew('old'), runs()]).toEqual(['old', 'old', 2]);
  printing('new');
  clock.time += 10_000;
  expect([await source.renew('old'), await source.renew('old'), runs()]).toEqual(['new', 'new', 3]);
});

it("takes glab's JSON, and asks again once that token has expired", async () => {
  const clock = new ManualClock();
  const source = new TokenCommand(
    printing(glab('a', `${gitlab.url}/`, new Date(clock.time + 5000))),
    gitlab.url,
    clock,
  );
  expect(await source.current()).toBe('a');
  printing(glab('b', gitlab.url, '0001-01-01T00:00:00Z'));
  expect(await source.current()).toBe('a');
  clock.time += 5000;
  expect([await source.current(), await source.current(), runs()]).toEqual(['b', 'b', 2]);
});

it.each([
  ['the first line of an entry', () => printing('\nsecret\r\nlogin: me\n'), () => 'secret'],
  ['a dollar sign in single quotes as it is', () => "echo '$HOME;*'", () => '$HOME;*'],
  ['our instance from GITLAB_HOST', () => 'printenv GITLAB_HOST', () => gitlab.url],
])('reads %s', async (_name, line, token) => {
  expect(await new TokenCommand(command.read(line()), gitlab.url, new ManualClock()).current()).toBe(token());
});

it.each([
  [() => printing('hunter2', 3), 'sh ended with exit code 3'],
  [() => printing(''), 'printed nothing'],
  [() => printing('Password: hunter2'), 'printed something other than a token'],
  [() => printing('{"token": hunter2'), 'not that of glab'],
  [() => printing('{"type":"error","message":"hunter2"}'), 'reported an error'],
  [() => printing(glab('hunter2', new URL(gitlab.url).origin)), 'a token for another GitLab'],
  [() => 'yes hunter2', 'far more than a token'],
  [() => `${at('missing')} hunter2`, 'was not found'],
])('names the cause of a failure, and none of the output (%#)', async (line, cause) => {
  const message = await new TokenCommand(line(), gitlab.url, new ManualClock())
    .current()
    .catch((error) => error.message);
  expect(message).toContain(cause);
  expect(message).not.toContain('hunter2');
});

it('gives up on a program that does not end', async () => {
  const clock = new ManualClock();
  const token = new TokenCommand('sleep 600', gitlab.url, clock).current();
  clock.tick();
  await expect(token).rejects.toThrow('sleep did not end within 45 s');
});

it.each([
  'pass x | head -1',
  'a && b',
  'echo $A',
  'echo "$A"',
  'echo `a`',
  'cat ~/t',
  '~/bin/t',
  'a > b',
  'a "b',
  'a\nb',
])('refuses %j, which needs a shell', (line) => expect(command.read(line)).toBeUndefined());

it('may be set in the home env file, where doctor finds it, but in no other, nor beside a token', async () => {
  const env = { HOME: home.path, GITLAB_URL: gitlab.url };
  printing(gitlab.token);
  for (const name of ['.env', '.gitlab-mcp-server.env'])
    writeFileSync(at(name), `GITLAB_MCP_TOKEN_COMMAND=cat 'the output'`);
  const [project, both, own] = await Promise.all([
    run([`--env-file=${at('.env')}`], env),
    run([], { ...env, GITLAB_TOKEN: gitlab.token }),
    run(['doctor'], env),
  ]);
  expect(project).toEqual({ code: 2, output: expect.stringContaining('.env may not set GITLAB_MCP_TOKEN_COMMAND') });
  expect(both).toEqual({ code: 2, output: expect.stringContaining('Keep one') });
  expect(own).toEqual({ code: 0, output: expect.stringContaining('Signed in as @demo, by --token-command.') });
});
