import { InMemoryTransport } from '@modelcontextprotocol/client';
import { GitLabMcpServer } from 'nestjs-gitlab-mcp';
import { startInProcess } from '../support/in-process.js';
import { connect, useGitLab } from '../support/server.js';

const gitlab = useGitLab();
const WAITS = 200;
const wait = { project_id: 'demo/app', pipeline_id: 7, interval_seconds: 5, timeout_seconds: 58 };

test("200 waits on one pipeline poll as one after their first read, and share nothing with another caller's", async () => {
  const server = await startInProcess(gitlab, { rateLimitRps: 0 });
  const [clientEnd, serverEnd] = InMemoryTransport.createLinkedPair();
  server.app.get(GitLabMcpServer).connect(serverEnd, gitlab.tokens.otherUser);
  const other = await connect(clientEnd, {});
  const polls = { own: 0, other: 0 };
  let allBegun = () => {};
  const haveBegun = new Promise<void>((resolve) => (allBegun = resolve));
  gitlab.on('GET', '/projects/:id/pipelines/7', ({ headers }) => {
    const whose = headers.authorization === `Bearer ${gitlab.token}` ? 'own' : 'other';
    polls[whose]++;
    if (polls.own + polls.other === WAITS + 1) allBegun();
    return { json: { id: 7, status: 'running', ref: whose } };
  });

  const calls = [other, ...Array(WAITS).fill(server)].map(({ call }) => call('pipeline.wait', wait));
  await haveBegun;
  const results = await server.fastForward(Promise.all(calls));
  await other.client.close();
  await server.close();

  expect(results.map(({ data }) => [data.pipeline.ref, data.poll_count])).toEqual([
    ['other', 12],
    ...Array(WAITS).fill(['own', 12]),
  ]);
  // Alone they would make 2,400.
  expect(polls).toEqual({ own: WAITS + 11, other: 12 });
});
