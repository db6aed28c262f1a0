import { readdirSync } from 'node:fs';
import { folder, gate } from '../gate/gate.js';
import { freePort } from '../support/process.js';
import { describeWith } from '../support/programs.js';
import { newRedis, startNginx, startReplica } from './deployment.js';

const SESSIONS = readdirSync('conformance/sessions')
  .filter((file) => /^(wizard|cancel)-/.test(file))
  // That one is for servers that answer with JSON.
  .filter((file) => file !== 'wizard-no-channel.yaml')
  .map((file) => `conformance/sessions/${file}`);

describeWith(['Redis', 'nginx'], 'the gate, against three replicas behind nginx in round robin', () => {
  let redis, nginx, gitlabPort;
  let replicas = [];

  beforeAll(async () => {
    redis = await newRedis();
    await redis.start();
    // The gate runs the stand-in GitLab there.
    gitlabPort = await freePort();
    const folders = { GITLAB_MCP_ALLOWED_UPLOAD_DIRS: folder, GITLAB_MCP_ALLOWED_DOWNLOAD_DIRS: folder };
    replicas = await Promise.all(
      [0, 1, 2].map(() => startReplica({ url: `http://127.0.0.1:${gitlabPort}` }, redis.url, [], folders)),
    );
    nginx = await startNginx(replicas);
  });
  afterAll(() => Promise.all([nginx, redis, ...replicas].map((each) => each?.stop())));

  it.each(['2025-11-25', '2026-07-28'])('passes the wizard and cancel sessions in %s', async (revision) => {
    const where = ['--url', nginx.url, '--gitlab-port', `${gitlabPort}`, '--files-dir', folder];
    const { code, stdout } = await gate(['replay', ...SESSIONS, '--revision', revision, ...where]);
    expect([code, stdout]).toEqual([0, expect.stringContaining(`Conforms: ${SESSIONS.length} passed`)]);
  });
});
