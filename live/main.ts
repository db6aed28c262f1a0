// Runs the main flows in a scratch project of the GitLab that the user names, and removes it. See docs/live-test.md.
import assert from 'node:assert/strict';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { eventually } from './eventually.js';
import { type Flow, type FlowContext, Skip } from './flow.js';
import { FLOWS } from './flows.js';
import { Report } from './report.js';
import { type Account, type CreatedProject, ScratchProject } from './scratch-project.js';
import { type CallAction, type LiveServer, startServer } from './server.js';
import { namesGitLab, USAGE } from './target.js';

if (!namesGitLab(process.env)) {
  console.error(USAGE);
  process.exit(2);
}

const group = process.env.GITLAB_LIVE_GROUP?.trim();
const interruption = new AbortController();
const { signal } = interruption;
// npm passes Ctrl-C on as well, so a second signal cannot mean "leave the project there".
for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, () => interruption.abort());
// Nor must a closed terminal or pipe end the process before the removal.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => interruption.abort());

const folder = await mkdtemp(join(tmpdir(), 'gitlab-live-'));
const scratch = new ScratchProject();
const report = new Report();

try {
  await withServer(runFlows);
} catch (error) {
  if (!signal.aborted) report.add('FAILED', 'setting up', (error as Error).message);
}
if (signal.aborted) console.log('Interrupted.');
if (scratch.path) {
  // A server of its own, in case the first one has died.
  await withServer((server) => scratch.remove(server.caller())).then(
    (fate) => report.add('ok', `removal: ${fate}`),
    (error: Error) => report.add('FAILED', `removal: delete ${scratch.path} yourself`, error.message),
  );
}
await rm(folder, { recursive: true });
console.log(`\n${report.summary()}`);
process.exitCode = report.count('FAILED') > 0 ? 1 : signal.aborted ? 130 : 0;

async function withServer<Value>(use: (server: LiveServer) => Promise<Value>): Promise<Value> {
  const server = await startServer(folder, process.argv.slice(2));
  return use(server).finally(() => server.stop());
}

async function runFlows(server: LiveServer): Promise<void> {
  const call = server.caller({ signal });
  const { version } = await call<{ version: string }>('api.get', { path: '/version' });
  const user = await call<Account>('user.current', { fields: ['is_admin'] });
  const namespace = await ScratchProject.namespaceFor(call, user, group);
  signal.throwIfAborted();
  const { id, path_with_namespace } = await scratch.create(server.caller(), namespace, Boolean(group));
  console.log(`GitLab ${version}, as ${user.username}, in ${path_with_namespace}\n`);
  const project = await eventually(async () => {
    const read = await call<CreatedProject>('project.get', { project_id: id });
    assert(read.default_branch, 'The project has no default branch.');
    await call('branch.get', { project_id: id, branch_name: read.default_branch });
    return read;
  }, signal);

  for (const flow of FLOWS) {
    const warnings: string[] = [];
    const call = server.caller({ signal, warn: (text) => warnings.push(text) });
    const inProject: CallAction = (action, params) => call(action, { project_id: id, ...params });
    const context: FlowContext = {
      call,
      inProject,
      project,
      folder,
      username: user.username,
      eventually: (attempt) => eventually(attempt, signal),
    };
    try {
      expectRunnable(flow, version);
      await flow.run(context);
      report.add('ok', flow.name, ...warnings);
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof Skip) report.add('skipped', `${flow.name}: ${error.message}`);
      else report.add('FAILED', flow.name, ...warnings, (error as Error).message);
    }
  }
}

function expectRunnable({ since, after }: Flow, version: string): void {
  if (since && version.localeCompare(since, 'en', { numeric: true }) < 0) throw new Skip(`it needs GitLab ${since}`);
  if (after && !report.hasPassed(after.name)) throw new Skip(`it builds on "${after.name}"`);
}
