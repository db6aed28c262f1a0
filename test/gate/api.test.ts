import { setTimeout as sleep } from 'node:timers/promises';
import { type INestApplication } from '@nestjs/common';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import { Test } from '@nestjs/testing';
import { GitLabMcpModule } from 'nestjs-gitlab-mcp';
import { assertConforms, GateFailure, runGate } from '../../conformance/index.js';
import { ReindexActions, SearchIndex } from '../../examples/reindex/reindex.js';
import { startStandIn } from '../../src/stand-in/index.js';
import { onHttp } from './in-process.js';

async function nestApp(gitlabUrl: string, adapter?: FastifyAdapter): Promise<INestApplication> {
  const providers = [ReindexActions, { provide: SearchIndex, useValue: { add: () => sleep(200) } }];
  const module = await Test.createTestingModule({
    imports: [GitLabMcpModule.forRoot({ gitlabUrl })],
    providers,
  }).compile();
  return adapter
    ? module.createNestApplication(adapter, { logger: false })
    : module.createNestApplication({ logger: false });
}

test("it checks a Nest application's tool in process, and leaves the application open", async () => {
  const gitlab = await startStandIn();
  const app = await nestApp(gitlab.url, new FastifyAdapter());
  const { exitCode, outcomes } = await assertConforms({
    servers: { app: { app, headers: { Authorization: `Bearer ${gitlab.token}` } } },
    tools: [{ name: 'reindex_documents', arguments: { collection: 'orders', count: 4 } }],
  }).finally(async () => {
    expect(app.getHttpServer().listening).toBe(true);
    await Promise.all([app.close(), gitlab.close()]);
  });
  expect([exitCode, outcomes.filter(({ row }) => row === 'live').map(({ status }) => status)]).toEqual([
    0,
    ['pass', 'pass'],
  ]);
});

test("it replays sessions on an application made for the gate's stand-in, and closes it", async () => {
  const made: INestApplication[] = [];
  const { text } = await assertConforms({
    servers: { app: { app: async ({ GITLAB_URL }) => nestApp(GITLAB_URL).then((app) => (made.push(app), app)) } },
    sessions: ['conformance/sessions/wizard-issue.yaml', 'conformance/sessions/cancel-wizard-creating.yaml'],
  });
  expect(text).toContain('Conforms: 4 passed');
  expect(made.map((app) => app.getHttpServer().listening)).toEqual([false, false]);
});

test("a failure reads like the terminal's, with no colours", async () => {
  const options = { servers: { app: onHttp('increasing') }, tools: [{ name: 'work', arguments: { step_ms: 1 } }] };
  const failure = await assertConforms(options).catch((error) => error);
  expect(failure).toBeInstanceOf(GateFailure);
  expect(failure.message).toMatch(
    /\nincreasing +✗ +· [^]*\n {2}✗ more than 1 +\| 1\/4, token "gate-1"\n[^]*\nDoes not conform: /,
  );
  expect([failure.result.exitCode, failure.message.includes('\u001b'), Object.keys(failure)]).toEqual([
    1,
    false,
    ['name'],
  ]);
});

test('what could not be judged is a failure too', async () => {
  const options = { servers: { app: onHttp('none') }, tools: [{ name: 'missing' }] };
  await expect(assertConforms(options)).rejects.toThrow(/Unknown tool missing[^]*Could not be judged/);
});

test.each([
  [{ servers: { app: { app: {} } }, tools: [{ name: 'work' }] }, 'servers.app.app: expected a Nest application'],
  [{ servers: { app: onHttp('none') }, tool: 'work' }, 'the options: Unrecognized key: "tool"'],
  [{ servers: { app: onHttp('none') } }, 'tools: nothing to judge'],
])('a mistake in the options is named', async (options, words) => {
  await expect(runGate(options as any)).rejects.toThrow(words);
});
