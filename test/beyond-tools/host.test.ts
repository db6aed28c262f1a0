import { setTimeout } from 'node:timers/promises';
import { type CanActivate, type ExecutionContext, Injectable, Module, UseGuards } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import { IsIn, IsInt, IsString } from 'class-validator';
import { type Call, GitLabMcpModule, McpPrompt, McpResource, ProtectActions } from 'nestjs-gitlab-mcp';
import { TasksFeature } from '../../src/adapters/mcp/features/tasks/tasks.feature.js';
import { connect, httpWire, useGitLab } from '../support/server.js';
import { modern, rpc, send } from '../support/wire.js';

const gitlab = useGitLab({ demo: true });

@Injectable()
class Staff implements CanActivate {
  canActivate(context: ExecutionContext) {
    return context.switchToHttp().getRequest().headers.authorization === 'Bearer staff';
  }
}

class Incident {
  @IsInt()
  number!: number;
}

class Rollout {
  @IsString()
  project_id!: string;

  @IsIn(['eu', 'us'])
  region!: string;
}

@Injectable()
@UseGuards(Staff)
class Handbook {
  @McpResource({ uri: 'acme://runbook/{+page}', name: 'runbook', description: 'A runbook', mimeType: 'text/markdown' })
  runbook({ page }: { page: string }, call: Call) {
    return page === 'none' ? undefined : `# ${page} ${call.caller.token}\n${'A line.\n'.repeat(10_000)}`;
  }

  @McpResource({ uri: 'acme://incident/{number}', name: 'incident', description: 'An incident', input: Incident })
  incident({ number }: Incident) {
    if (number === 13) throw new Error('The database password is wrong');
    return { next: number + 1 };
  }

  @McpResource({ uri: 'acme://logo', name: 'logo', description: 'The logo', mimeType: 'image/png' })
  logo() {
    return Buffer.from([0, 255]);
  }

  @McpPrompt({ name: 'plan_rollout', description: 'Plan a rollout', input: Rollout, uses: ['project.get'] })
  async plan({ project_id, region }: Rollout, call: Call) {
    const { default_branch } = await call.invoke('project.get', { project_id });
    return `Roll ${default_branch} out to ${region}.`;
  }

  @McpPrompt({ name: 'hand_over', description: 'Hand over a shift' })
  async handOver(_: object, call: Call) {
    const { content } = await call.dialogue.ask('to', { message: 'To whom?', fields: { to: { type: 'string' } } });
    return `Hand over to ${content?.to}.`;
  }
}

@Injectable()
@ProtectActions('tag.list')
@UseGuards(Staff)
class Tags {}

const ran: string[] = [];
const clients: Record<string, Awaited<ReturnType<typeof connect>>> = {};
let app;

beforeAll(async () => {
  const shared = {
    gitlabUrl: gitlab.url,
    logLevel: 'error' as const,
    shutdownGrace: 0,
    credential: (request: any) => ({ id: request.headers.authorization, token: gitlab.token }),
  };
  const hooks = [{ around: ({ action }, proceed) => (ran.push(action.id), proceed()) }];
  const narrow = GitLabMcpModule.forRoot({ ...shared, path: 'narrow', actions: ['resource.logo'] });
  @Module({ imports: [GitLabMcpModule.forRoot({ ...shared, hooks }), narrow], providers: [Handbook, Tags] })
  class App {}
  app = await NestFactory.create(App, new FastifyAdapter(), { logger: false, abortOnError: false });
  await app.listen(0, '127.0.0.1');
  const url = await app.getUrl();
  clients.staff = await connect(httpWire(`${url}/mcp`, 'staff'), { era: '2026' });
  clients.guest = await connect(httpWire(`${url}/mcp`, 'guest'));
  clients.narrow = await connect(httpWire(`${url}/narrow`, 'staff'));
});
afterAll(async () => {
  for (const { client } of Object.values(clients)) await client.close();
  await app?.close();
});

const read = async (uri: string, who = 'staff'): Promise<any> =>
  (await clients[who].client.readResource({ uri })).contents[0];
const plan = (args: Record<string, string>, who = 'staff') =>
  clients[who].client.getPrompt({ name: 'plan_rollout', arguments: args });

it("serves an application's text whole, its objects as JSON and its bytes as a blob", async () => {
  const { text, mimeType } = await read('acme://runbook/db/fail%20over');
  expect([mimeType, text.split('\n').length]).toEqual(['text/markdown', 10_002]);
  expect(text).toMatch(/^# db\/fail over /);
  expect(text).not.toContain(gitlab.token);
  expect(await read('acme://incident/41')).toMatchObject({ mimeType: 'application/json', text: '{"next":42}' });
  expect(await read('acme://logo')).toEqual({ uri: 'acme://logo', mimeType: 'image/png', blob: 'AP8=' });
  expect(ran).toContain('resource.logo');
});

it('tells what is missing or wrong, and masks an unexpected error', async () => {
  await expect(read('acme://runbook/none')).rejects.toMatchObject({
    code: -32602,
    data: { uri: 'acme://runbook/none' },
  });
  await expect(read('acme://incident/last')).rejects.toMatchObject({ code: -32602 });
  await expect(read('acme://incident/13')).rejects.toThrow(/failed inside the server/);
  await expect(plan({ project_id: 'demo/app', region: 'mars' })).rejects.toThrow(/region/);
});

it('lists, completes and gives its prompt, whose steps are actions', async () => {
  const { client } = clients.staff;
  expect((await client.listPrompts()).prompts[0].arguments).toEqual([
    { name: 'project_id', required: true },
    { name: 'region', required: true },
  ]);
  const complete = async (name: string, value: string) =>
    (await client.complete({ ref: { type: 'ref/prompt', name: 'plan_rollout' }, argument: { name, value } })).completion
      .values;
  expect([await complete('region', 'e'), await complete('project_id', 'app')]).toEqual([['eu'], ['demo/app']]);
  expect((await plan({ project_id: 'demo/app', region: 'eu' })).messages).toEqual([
    { role: 'user', content: { type: 'text', text: 'Roll main out to eu.' } },
  ]);
});

it.each(['2025', '2026'] as const)('lets its prompt ask a question, in %s', async (era) => {
  const { client } = await connect(httpWire(`${await app.getUrl()}/mcp`, 'staff'), { era });
  client.setRequestHandler('elicitation/create', () => ({ action: 'accept', content: { to: 'Ann' } }));
  const { messages } = await client.getPrompt({ name: 'hand_over' }).finally(() => client.close());
  expect(messages[0].content).toEqual({ type: 'text', text: 'Hand over to Ann.' });
});

it('runs its guards, also those on the action behind a built-in resource or completion', async () => {
  await expect(read('acme://logo', 'guest')).rejects.toMatchObject({ code: -40300 });
  await expect(plan({ project_id: 'demo/app', region: 'eu' }, 'guest')).rejects.toMatchObject({ code: -40300 });
  await expect(read('gitlab://project/1/tags', 'guest')).rejects.toMatchObject({ code: -40300 });
  const { completion } = await clients.guest.client.complete({
    ref: { type: 'ref/prompt', name: 'compare_branches' },
    argument: { name: 'from', value: 'v1' },
    context: { arguments: { project_id: '1' } },
  });
  expect(completion.values).toEqual([]);
  expect((await read('gitlab://project/1/tags')).text).toContain('v1.0.0');
});

it('keeps them from the tools, and from a mount whose actions do not name them', async () => {
  expect((await clients.staff.call('resource.logo')).text).toMatch(/Unknown action/);
  const { client } = clients.narrow;
  expect((await client.listResources()).resources.map(({ name }) => name)).toEqual(['logo', 'tool_manifest']);
  expect((await client.listPrompts()).prompts).toEqual([]);
  await expect(read('acme://incident/1', 'narrow')).rejects.toMatchObject({ code: -32602 });
});

it('gives a refusal for a missing capability its HTTP status, also where a busy server is slow to make it', async () => {
  const tasks: any = TasksFeature.prototype;
  const { open } = tasks;
  tasks.open = async function (...args: unknown[]) {
    // Past the time at which a tool call gets its headers.
    await setTimeout(60);
    return open.apply(this, args);
  };
  try {
    const [message, headers] = modern(rpc(1, 'tasks/get', { taskId: 'a' }));
    const reply = await send(`${await app.getUrl()}/mcp`, 'staff', message, { ...headers, 'mcp-name': 'a' });
    expect([reply.status, await reply.ended]).toMatchObject([400, [{ error: { code: -32021 } }]]);
  } finally {
    tasks.open = open;
  }
});
