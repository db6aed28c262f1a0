import { Inject, Injectable, NotFoundException } from '@nestjs/common';
import { REQUEST } from '@nestjs/core';
import { Test } from '@nestjs/testing';
import {
  IsBoolean,
  IsDate,
  IsEnum,
  IsInt,
  IsOptional,
  IsString,
  Min,
  Validate,
  ValidateIf,
  ValidateNested,
  ValidatorConstraint,
} from 'class-validator';
import * as api from 'nestjs-gitlab-mcp';
import { callAction } from 'nestjs-gitlab-mcp/testing';
import { Registry } from 'prom-client';
import { execute, rpc, send } from '../support/wire.js';

const { Describe, GitLab, GitLabMcpModule, Log, McpAction, McpWizard, Nested, path } = api;
const gitlabUrl = 'http://127.0.0.1:9';

enum Region {
  Europe = 'eu',
  America = 'us',
}
enum Priority {
  Low = 1,
  High = 2,
}

class Step {
  @IsString() name: string;
  @IsInt() @Min(0) retries = 2;
}

class Rollout {
  @Describe('Where to') @IsEnum(Region) region: Region;
  @IsOptional() @IsEnum(Priority) priority?: Priority;
  @IsOptional() @IsEnum(Region, { each: true }) mirrors?: Region[];
  @IsOptional() @Nested(() => Step) steps?: Step[];
  @IsOptional() @ValidateNested() check?: Step;
  @IsOptional() @IsDate() at?: Date;
  @IsBoolean() forced = false;
  @ValidateIf(({ forced }) => forced) @IsString() reason?: string;
}

@Injectable()
class Regions {
  names: string[];
  async onModuleInit() {
    this.names = ['eu', 'us'];
  }
}

function crash(): never {
  throw new Error('postgres://me:hunter2@db');
}

@Injectable()
class Rollouts {
  constructor(private readonly regions: Regions) {}

  @McpAction({ id: 'rollout.start', kind: 'write', description: 'Starts one.', input: Rollout, standalone: true })
  start(input: Rollout) {
    return { input, isTyped: input instanceof Rollout && (input.steps ?? []).every((step) => step instanceof Step) };
  }

  @McpAction({ id: 'rollout.drop', kind: 'destructive', description: 'Drops one.' })
  drop() {
    throw new NotFoundException('There is no rollout.');
  }

  @McpAction({ id: 'rollout.crash', kind: 'read', description: 'Fails.' })
  crash() {
    crash();
  }

  @McpAction({ id: 'rollout.owner', kind: 'read', description: 'Asks GitLab.' })
  async owner(_input, call) {
    call.progress.report({ progress: 1 });
    await call.pause(0);
    return call.gitlab.get(path`/user`);
  }

  @McpAction({ id: 'rollout.hang', kind: 'write', description: 'Ignores its signal.' })
  hang(_input, call) {
    call.progress.report({ progress: 1 });
    return new Promise(() => {});
  }

  @McpAction({ id: 'rollout.word', kind: 'write', description: 'Words it badly.', render: crash, attach: crash })
  word() {
    return { done: true };
  }

  @McpWizard()
  wizard(): api.WizardDefinition {
    const region = { type: 'string', description: 'Where?', enum: this.regions.names, required: true } as const;
    return {
      id: 'interactive.rollout',
      description: 'Asks, then starts one.',
      phases: [{ message: 'Choosing', fields: { region } }],
      summary: async (values) => `Roll out to ${values.region}?`,
      creates: 'rollout.start',
      messages: { confirming: 'Confirming', creating: 'Starting', created: 'Started' },
    };
  }
}

@Injectable()
class Profile {
  constructor(@Inject(REQUEST) private readonly request) {}

  @McpAction({ id: 'profile.get', kind: 'read', description: 'Names the user.' })
  get() {
    return { user: this.request.user };
  }
}

const logged = [];
const ports = [
  {
    provide: GitLab,
    useValue: {
      request: async ({ path }, { token }) => ({ status: 200, headers: {}, body: { path, length: token.length } }),
    },
  },
  { provide: Log, useValue: { write: (...line) => logged.push(line) } },
];
const compile = (providers, options = {}) =>
  Test.createTestingModule({
    imports: [GitLabMcpModule.forRoot({ gitlabUrl, providers: ports, ...options })],
    providers,
  }).compile();

let app, url;
beforeAll(async () => {
  app = (
    await compile([Regions, Rollouts, Profile, { provide: 'alias', useExisting: Rollouts }], { path: 'tools/gitlab' })
  ).createNestApplication();
  await app.setGlobalPrefix('api', { exclude: ['tools/gitlab'] }).listen(0, '127.0.0.1');
  url = `${await app.getUrl()}/tools/gitlab`;
});
afterAll(() => app.close());

it('exports only its public API', () => {
  expect(Object.keys(api).sort().join(' ')).toBe(
    'ActionError Clock Cluster Describe Files GitLab GitLabError GitLabMcpModule GitLabMcpServer Log McpAction McpPrompt McpResource McpWizard Nested ProtectActions Store invocationOf path',
  );
});

describe('an input class', () => {
  it('gives an inline schema', async () => {
    const [{ result }] = await (await send(url, 'any', rpc(1, 'tools/list'))).ended;
    const region = { type: 'string', enum: ['eu', 'us'] };
    const retries = { type: 'integer', description: '(default 2)', minimum: 0 };
    const step = { type: 'object', properties: { name: { type: 'string' }, retries }, required: ['name'] };
    expect(result.tools.find(({ name }) => name === 'gitlab_rollout_start').inputSchema).toEqual({
      type: 'object',
      properties: {
        region: { ...region, description: 'Where to' },
        priority: { type: 'number', description: '(1, 2)' },
        mirrors: { type: 'array', items: region },
        steps: { type: 'array', items: step },
        check: step,
        at: { type: 'string', description: '(ISO 8601)' },
        forced: { type: 'boolean', description: '(default false)' },
        reason: { type: 'string' },
      },
      required: ['region'],
    });
  });

  it('gets normalised values and defaults at every depth', async () => {
    const params = {
      region: 'EU',
      priority: '2',
      mirrors: 'us',
      steps: '[{"name":"a"}]',
      check: { name: 'b', retries: '0' },
      at: '2030-01-01',
      forced: null,
    };
    expect((await callAction(app, 'rollout.start', params)).data).toEqual({
      isTyped: true,
      input: {
        region: 'eu',
        priority: 2,
        mirrors: ['us'],
        steps: [{ name: 'a', retries: 2 }],
        check: { name: 'b', retries: 0 },
        at: '2030-01-01T00:00:00.000Z',
        forced: false,
      },
    });
  });

  it.each([
    [{ region: undefined }, 'region is required.'],
    [{ region: 'mars' }, 'region must be one of the following values: eu, us (got "mars").'],
    [{ steps: [{ name: 'a' }, { name: 'b', retries: -1 }] }, 'steps[1].retries must not be less than 0 (got -1).'],
    [{ steps: [{}] }, 'steps[0].name is required.'],
    [{ steps: [7] }, 'steps[0] must be an object.'],
    [{ check: [{ retries: -1 }] }, 'check must be an object.'],
    [{ check: { name: 'a', retrie: 1 } }, 'Unknown parameter "check.retrie". Did you mean "retries"?'],
    [{ forced: true }, 'reason is required.'],
    [{ at: 'soon' }, expect.stringMatching(/^at must be a Date/)],
  ])('refuses %j', async (params, text) => {
    expect(await callAction(app, 'rollout.start', { region: 'eu', ...params })).toEqual({
      isError: true,
      text,
      frames: [],
    });
  });
});

it("runs a wizard made from the host's services", async () => {
  const run = (answers) => callAction(app, 'interactive.rollout', {}, { answers });
  const { data, frames } = await run({ region: 'us', confirmed: true });
  expect(data).toMatchObject({ input: { region: 'us' } });
  expect(frames.map(({ message }) => message)).toEqual(['Choosing', 'Confirming', 'Starting', 'Started']);
  expect((await run({ region: 'us' })).text).toContain('did not confirm');
  expect((await run({ region: 'mars' })).text).toContain('not one of eu, us');
});

it('asks for confirmation, shows a 4xx exception, and masks any other error', async () => {
  expect((await callAction(app, 'rollout.drop')).text).toContain('is destructive');
  expect((await callAction(app, 'rollout.drop', {}, { confirm: true })).text).toBe('There is no rollout.');
  expect((await callAction(app, 'rollout.crash')).text).toMatch(/^rollout.crash failed inside the server/);
  expect(logged.at(-1)).toMatchObject(['error', 'an action failed unexpectedly', { action: 'rollout.crash' }]);
});

it('lets a test give the token and the request, replace GitLab, and cancel', async () => {
  expect((await callAction(app, 'rollout.owner', {}, { token: 'abc' })).data).toEqual({ path: '/user', length: 3 });
  expect((await callAction(app, 'profile.get', {}, { request: { user: 'ann' } })).data).toEqual({ user: 'ann' });
  const cancel = new AbortController();
  const options = { signal: cancel.signal, onFrame: () => cancel.abort(new Error('Enough.')) };
  await expect(callAction(app, 'rollout.owner', {}, options)).rejects.toThrow('Enough.');
});

it('lifts the body limit in a testing module, on a path that the prefix excludes', async () => {
  const reply = await send(url, 'any', execute(1, 'rollout.start', { region: 'eu', reason: 'x'.repeat(200_000) }));
  expect((await reply.ended)[0].result.structuredContent.isTyped).toBe(true);
});

it('outlives a hook that fails to take a record, and records a preview as one', async () => {
  const hooks = [{ ended: () => Promise.reject(new Error('The store is down.')) }];
  const safe = await (await compile([Regions, Rollouts], { hooks, safeMode: true })).init();
  expect((await callAction(safe, 'rollout.start', { region: 'eu' })).data.status).toBe('preview');
  await safe.close();
  expect(logged).toContainEqual([
    'error',
    'a hook failed to take a record',
    expect.objectContaining({ outcome: 'previewed', error: 'The store is down.' }),
  ]);
});

it('gives the general layout when render or attach throws, since the work is done', async () => {
  const [{ result }] = await (await send(url, 'any', execute(1, 'rollout.word', {}))).ended;
  expect(result).toEqual({ content: [{ type: 'text', text: 'done: true' }], structuredContent: { done: true } });
  expect(logged).toContainEqual(['error', expect.any(String), { action: 'rollout.word', error: expect.any(String) }]);
});

it.each([
  ['the action timeout', { actionTimeout: 50 }, () => {}, '--action-timeout'],
  ['shutdown', { shutdownGrace: 0 }, (own) => void own.close(), 'shutting down'],
])('answers and audits an action that ignores its signal, at %s', async (_when, options, onStart, reason) => {
  const own = await (await compile([Regions, Rollouts], options)).init();
  logged.length = 0;
  const { isError, text } = await callAction(own, 'rollout.hang', {}, { onFrame: () => onStart(own) });
  expect([isError, text]).toEqual([true, expect.stringContaining(reason)]);
  expect(logged).toContainEqual([
    'info',
    'audit',
    expect.objectContaining({ action: 'rollout.hang', outcome: 'failed' }),
  ]);
});

it('mounts twice, each with its own options, on one registry', async () => {
  const metrics = new Registry();
  const mount = (options) => GitLabMcpModule.forRoot({ gitlabUrl, providers: ports, metrics, ...options });
  const imports = [mount({ path: 'all' }), mount({ path: 'reads', readOnly: true })];
  const twice = (
    await Test.createTestingModule({ imports, providers: [Regions, Rollouts] }).compile()
  ).createNestApplication();
  await twice.listen(0, '127.0.0.1');
  for (const path of ['all', 'reads'])
    await (
      await send(`${await twice.getUrl()}/${path}`, 'any', execute(1, 'rollout.start', { region: 'eu' }))
    ).ended;
  await twice.close();
  expect(await metrics.metrics()).toMatch(/"rollout.start",outcome="ok"} 1\n.*"rollout.start",outcome="refused"} 1\n/);
});

describe('a mistake stops the application at start', () => {
  it.each([
    [{ demo: true }, /demo is an option of the gitlab-mcp executable/],
    [{ token: 'a' }, /Supply tokens with credential/],
    [{ readonly: true }, /Did you mean "readOnly"/],
    [
      {
        hooks: [
          class {
            around() {}
          },
        ],
      },
      /inject its instance/,
    ],
    [{ gitlabUrl: undefined }, /gitlabUrl is required/],
    [
      { credential() {}, authMode: 'oauth', oauthClientUid: 'a', oauthClientSecret: 'b', publicUrl: gitlabUrl },
      /Give one of them/,
    ],
  ])('in the options: %j', (options, message) => {
    expect(() => GitLabMcpModule.forRoot({ gitlabUrl, ...options } as any)).toThrow(message);
  });

  const scoped = (useFactory) => ({ inject: [REQUEST], useFactory });
  it.each([
    ['The options factory', () => GitLabMcpModule.forRootAsync(scoped(() => ({ gitlabUrl })))],
    ...[Log, GitLab].map((port: any): any => [
      `The ${port.name} port`,
      () => GitLabMcpModule.forRoot({ gitlabUrl, providers: [{ provide: port, ...scoped(() => ({})) }] }),
    ]),
  ])('%s is request-scoped', async (name, mount) => {
    const start = async () => (await Test.createTestingModule({ imports: [mount()] }).compile()).init();
    await expect(start()).rejects.toThrow(`${name} of GitLabMcpModule is request-scoped`);
  });

  @ValidatorConstraint({ async: true })
  class Exists {
    validate = async () => false;
  }
  class Slow {
    @Validate(Exists) name: string;
  }
  class Untyped {
    @ValidateNested({ each: true }) steps: Step[];
  }
  class Tree {
    @Nested(() => Tree) children: Tree[];
  }

  it.each([
    [{ input: Slow }, /Slow.name has an asynchronous validator/],
    [{ input: Untyped }, /Add @Nested/],
    [{ input: Tree }, /Tree contains itself/],
    [{ uses: ['issue.creat'] }, /"issue.creat", which does not exist/],
  ])('in an action: %j', async (options, message) => {
    class Broken {
      @McpAction({ id: 'a.b', kind: 'read', description: '', ...options })
      run() {}
    }
    await expect((await compile([Broken])).init()).rejects.toThrow(message);
  });
});
