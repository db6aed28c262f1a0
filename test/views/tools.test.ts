// The view's tools and page on the wire: who gets them, what they say, and that policy holds.
import { Injectable, Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { GitLabMcpModule, ProtectActions } from 'nestjs-gitlab-mcp';
import { inMemoryWire, useEmbedded } from '../support/embedded.js';
import { connect, httpWire, startServer, useGitLab, writes } from '../support/server.js';
import { CLI } from './host.js';
import { addPipeline, manyJobs } from './scenes.js';

const gitlab = useGitLab({ demo: true });
const VIEW_TOOLS = ['gitlab_show', 'gitlab_view_read', 'gitlab_view_write'];
const PAGE = 'ui://gitlab/view';
const FAILED = { project_id: 'demo/app', pipeline_id: 41560 };
const RETRY = { action: 'job.retry', params: { project_id: 'demo/app', job_id: 9015 } };

const namesAt = async ({ client }) => (await client.listTools()).tools.map(({ name }) => name);
const viewToolsAt = async (server) => (await namesAt(server)).filter((name) => /_show$|_view_(read|write)$/.test(name));
const urisAt = async ({ client }) => (await client.listResources()).resources.map(({ uri }) => uri);

async function expectViews(server) {
  const { tools } = await server.client.listTools();
  expect(tools.slice(-3).map(({ name, _meta, annotations }) => [name, _meta.ui, annotations.readOnlyHint])).toEqual([
    ['gitlab_show', { resourceUri: PAGE }, true],
    ['gitlab_view_read', { visibility: ['app'] }, true],
    ['gitlab_view_write', { visibility: ['app'] }, false],
  ]);
  expect(await urisAt(server)).toContain(PAGE);
  const { contents } = await server.client.readResource({ uri: PAGE });
  const text = expect.stringMatching(/^<!doctype html>/);
  expect(contents).toEqual([
    { uri: PAGE, mimeType: 'text/html;profile=mcp-app', text, _meta: { ui: { prefersBorder: true } } },
  ]);
  expect((await server.callTool('gitlab_show', { view: 'pipeline', ...FAILED })).data.status).toBe('failed');
}

async function expectNoViews(server) {
  expect(await namesAt(server)).toEqual(['gitlab_find_action', 'gitlab_read_action', 'gitlab_execute_action']);
  expect(await urisAt(server)).not.toContain(PAGE);
  await expect(server.callTool('gitlab_show', FAILED)).rejects.toThrow('Unknown tool');
  expect((await server.call('pipeline.graph', FAILED)).text).toContain('Unknown action');
}

describe('only a client that declares the extension gets them', () => {
  describe.each(['2025', '2026'] as const)('on a connection, in %s', (era) => {
    const [shows, plain] = [useEmbedded(gitlab, {}, { era, views: true }), useEmbedded(gitlab, {}, { era })];
    it('one that does', () => expectViews(shows));
    it('one that does not', () => expectNoViews(plain));
  });

  it.each(['--stateless=true', '--stateless=false'])('side by side over HTTP, in both eras, with %s', async (flag) => {
    const server = await startServer(gitlab, { transport: 'http', args: [flag] });
    try {
      for (const era of ['2025', '2026'] as const) {
        const join = (views) => connect(httpWire(server.url, gitlab.token), { era, views });
        const [shows, plain] = [await join(true), await join(false)];
        await expectViews(shows);
        await expectNoViews(plain);
        await Promise.all([shows.client.close(), plain.client.close()]);
      }
    } finally {
      await server.close();
    }
  });
});

describe('gitlab_show', () => {
  const server = useEmbedded(gitlab, {}, { views: true });
  const show = (args) => server.callTool('gitlab_show', { view: 'pipeline', ...args });

  it('is listed without a request to GitLab', async () => {
    expect(await viewToolsAt(server)).toEqual(VIEW_TOOLS);
    expect(gitlab.requests).toEqual([]);
  });

  it('has a text that is useful without the picture', async () => {
    const { text } = await show({ project_id: `${gitlab.url}/demo/app/-/pipelines/41560` });
    expect(text).toContain('Pipeline 41560 of demo/app, on feature/task-01: failed, 1m34s');
    expect(text).toContain('Jobs: 1 success, 1 allowed to fail, 4 failed');
    expect(text).toContain('## build\nsuccess: build (job 9011, 1m34s)\n## test\n');
    expect(text).toContain('web (job 9016, 1m34s, triggered pipeline 41561 of demo/app: failed)');
    expect(text).toContain('call pipeline.diagnose with {"project_id":"demo/app","pipeline_id":41560}');
    expect(text).not.toContain('gitlab_view');
  });

  it.each([
    ['insights', 'pipeline.insights'],
    ['dashboard', 'merge_request.dashboard'],
  ])('gives %s the text of %s', async (view, id) => {
    const shop = { project_id: 'platform/shop' };
    expect((await show({ view, ...shop, pipeline_id: null, group_id: '' })).text).toBe(
      (await server.call(id, shop)).text,
    );
  });

  it('finds the pipeline of a job or a ref, and else the newest', async () => {
    const idOf = async (args) => (await show(args)).data.pipeline_id;
    expect(await idOf({ project_id: `${gitlab.url}/demo/app/-/jobs/9012` })).toBe(41560);
    expect(await idOf({ project_id: 'demo/app', ref: 'feature/task-01' })).toBe(41560);
    expect(await idOf(CLI)).toBe(48200);
  });

  it('names what is wrong with its input', async () => {
    expect((await show({ view: 'chart' })).text).toBe(
      'view must be one of pipeline, insights, dashboard, not "chart".',
    );
    expect((await show({ ...FAILED, ref: 'main' })).text).toMatch(/pipeline_id.*ref/);
    gitlab.state.projects[0].pipelines = [];
    expect((await show({ project_id: 'demo/app' })).text).toBe('No pipeline has run in "demo/app".');
  });

  it('keeps a stage in its place when its only job, or trigger job, is retried', async () => {
    const trigger = { name: 'child', stage: 'second', downstream: null };
    const first = { name: 'compile', stage: 'first' };
    const old = [first, trigger].map((job) => ({ ...job, retried: true, statuses: ['failed'] }));
    const { data } = await show(addPipeline(gitlab, 'success', [...old, { stage: 'third' }, trigger, first]));
    expect(data.stages.map(({ name, jobs }) => [name, jobs.map(({ id }) => id)])).toEqual([
      ['first', [700004]],
      ['second', [700003]],
      ['third', [700002]],
    ]);
  });

  it.each([
    ['success', 'pending', false],
    ['manual', 'created', true],
    ['scheduled', 'scheduled', false],
    ['canceling', 'canceled', false],
  ])('a pipeline in %s with a job in %s is settled: %s', async (status, job, settled) => {
    expect((await show(addPipeline(gitlab, status, [{ statuses: [job] }]))).data.settled).toBe(settled);
  });

  it('counts more jobs than fit, and keeps those that need attention', async () => {
    const { data } = await show(addPipeline(gitlab, 'running', manyJobs(900)));
    const shown = data.stages.flatMap(({ jobs }) => jobs);
    expect(data.counts).toEqual({ success: 824, failed: 2, running: 18, pending: 12, created: 44 });
    expect(shown.filter(({ status }) => status !== 'success')).toHaveLength(2 + 18 + 12 + 44);
    expect(data.warnings).toEqual([`${shown.length} of 900 jobs are shown, those that need attention first.`]);
  });

  it('diagnoses one job, also one that may fail, and masks its log', async () => {
    const secret = `glpat-${'a1B2'.repeat(5)}`;
    const log = `$ npm audit\nError: ${secret} was refused\nERROR: Job failed: exit code 1\n`;
    addPipeline(gitlab, 'success', [{ statuses: ['failed'], allow_failure: true, log }]);
    const params = { project_id: 'demo/app', job_id: 700000 };
    const { data } = await server.callTool('gitlab_view_read', { action: 'job.diagnose', params });
    expect(data.excerpt).toContain('was refused');
    expect(data.excerpt).not.toContain(secret);
  });

  it("lets the view's tools run only what the view needs", async () => {
    const erase = await server.callTool('gitlab_view_write', { ...RETRY, action: 'job.erase', confirm: true });
    expect(erase.text).toContain('action must be one of job.retry');
    expect((await server.callTool('gitlab_view_read', RETRY)).isError).toBe(true);
    expect(writes(gitlab)).toEqual([]);
  });
});

describe.each([
  ['read-only mode', { readOnly: true }, 'read-only mode', []],
  ['safe mode', { safeMode: true }, 'safe mode', []],
  ['an exclusion', { excludeTools: ['job.retry'] }, '--exclude-tools', ['job.play', 'job.cancel', 'pipeline.cancel']],
  [
    'a selection',
    { actions: ['pipeline', 'job.list', 'job.list_bridges'] },
    '--actions',
    ['pipeline.retry', 'pipeline.cancel'],
  ],
])('under %s', (_name, options, refusal, buttons) => {
  const server = useEmbedded(gitlab, options, { views: true });

  it('the view is told which buttons are left, and the others change nothing', async () => {
    const { data } = await server.callTool('gitlab_show', { view: 'pipeline', ...FAILED });
    expect(data.view.allowed).toEqual(['job.diagnose', ...buttons]);
    expect((await server.callTool('gitlab_view_write', RETRY)).text.toLowerCase()).toContain(refusal);
    expect(writes(gitlab)).toEqual([]);
  });
});

describe('with a token that only reads', () => {
  const reader = {
    get url() {
      return gitlab.url;
    },
    get token() {
      return gitlab.tokens.readOnly;
    },
  };
  const server = useEmbedded(reader, {}, { views: true });
  it('there are no buttons', async () => {
    expect((await server.callTool('gitlab_show', FAILED)).data.view.allowed).toEqual(['job.diagnose']);
  });
});

it("an application's guard holds for the picture, the diagnosis and the buttons", async () => {
  @Injectable()
  @ProtectActions('job.list', 'job.retry')
  class Nobody {
    canActivate = () => false;
  }
  @Module({ imports: [GitLabMcpModule.forRoot({ gitlabUrl: gitlab.url, shutdownGrace: 0 })], providers: [Nobody] })
  class App {}
  const app = await NestFactory.createApplicationContext(App, { logger: false, abortOnError: false });
  const { client, callTool } = await connect(inMemoryWire(app, gitlab.token), { views: true });
  const replies = [
    await callTool('gitlab_show', FAILED),
    await callTool('gitlab_show', { view: 'insights', project_id: 'demo/app' }),
    await callTool('gitlab_view_read', { ...RETRY, action: 'job.diagnose' }),
    await callTool('gitlab_view_write', RETRY),
    await callTool('gitlab_show', { view: 'dashboard', ...CLI }),
  ];
  await client.close();
  await app.close();
  expect(replies.map(({ isError }) => isError)).toEqual([true, true, true, true, false]);
  expect(gitlab.requests.filter(({ path }) => /pipelines|jobs/.test(path))).toEqual([]);
});

describe('confined to other projects', () => {
  const server = useEmbedded(gitlab, { allowedProjects: ['platform/shop'] }, { views: true });
  it('neither the picture nor a button reaches this one', async () => {
    expect((await server.callTool('gitlab_show', FAILED)).text).toContain('--allowed-projects');
    expect((await server.callTool('gitlab_view_write', RETRY)).text).toContain('--allowed-projects');
    expect(writes(gitlab)).toEqual([]);
  });
});

describe.each([
  [{ excludeTools: ['gitlab_show'] }, []],
  [{ excludeTools: ['gitlab_view_read'] }, []],
  [{ excludeTools: ['gitlab_execute_action'] }, []],
  [{ excludeTools: ['job.list', 'merge_request'] }, []],
  [{ actions: ['issue'] }, []],
  [{ readOnly: true }, VIEW_TOOLS.slice(0, 2)],
  [{ toolSurface: 'meta' }, VIEW_TOOLS],
  [{ toolPrefix: 'work' }, ['work_show', 'work_view_read', 'work_view_write']],
])('with %j', (options, expected) => {
  const server = useEmbedded(gitlab, options, { views: true });
  it(`lists ${expected.join(', ') || 'none of them'}`, async () => {
    expect(await viewToolsAt(server)).toEqual(expected);
    if (expected.length > 0) return;
    const reply = await server.callTool('gitlab_show', FAILED).catch(() => ({ isError: true }));
    expect(reply.isError).toBe(true);
  });
});

describe('with the list of pipelines and the tool of the buttons excluded', () => {
  const server = useEmbedded(gitlab, { excludeTools: ['pipeline.list', 'gitlab_view_write'] }, { views: true });

  it('does not look for the newest pipeline', async () => {
    expect((await server.callTool('gitlab_show', { project_id: 'demo/app' })).text).toContain(
      'pipeline.list is excluded',
    );
    expect(gitlab.requests.filter(({ path }) => path.includes('/pipelines'))).toEqual([]);
  });

  it('has no buttons', async () => {
    expect(await viewToolsAt(server)).toEqual(VIEW_TOOLS.slice(0, 2));
    expect((await server.callTool('gitlab_show', FAILED)).data.view.allowed).toEqual([]);
    await expect(server.callTool('gitlab_view_write', RETRY)).rejects.toThrow('Unknown tool');
    expect(writes(gitlab)).toEqual([]);
  });
});
