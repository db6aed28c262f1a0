// Runs `npm run test:live` against the stand-in, where it must skip nothing and leave nothing.
import assert from 'node:assert/strict';
import { execFile, execFileSync } from 'node:child_process';
import { promisify } from 'node:util';

execFileSync(process.execPath, ['scripts/compile.js', 'stand-in', 'src/stand-in/index.ts'], { stdio: 'inherit' });
const { startStandIn } = await import('../build/stand-in/index.js');

const gitlab = await startStandIn();
try {
  const projects = [...gitlab.state.projects];
  const env = { ...process.env, GITLAB_URL: gitlab.url, GITLAB_TOKEN: gitlab.token, GITLAB_LIVE_GROUP: '' };
  const running = promisify(execFile)('npm', ['run', '-s', 'test:live'], { env: { ...env, no_proxy: '*' } });
  running.child.stdout.pipe(process.stdout);
  assert.match((await running).stdout, /^\d+ passed, 0 failed, 0 skipped$/m);
  assert.deepEqual(gitlab.state.projects, projects);
} finally {
  await gitlab.close();
}
