// The executable's audit log, metrics and trace context.
import { post, round } from '../support/by-hand.js';
import { confirm, upToSummary } from '../support/issue-wizard.js';
import { useGitLab, useServer } from '../support/server.js';
import { execute, send } from '../support/wire.js';

const gitlab = useGitLab();
const storage = useGitLab();
const server = useServer(gitlab, {
  transport: 'http',
  args: [
    '--metrics-addr=127.0.0.1:0',
    '--exclude-tools=tag.create',
    '--public-url=https://mcp.example.com/tools/gitlab/',
  ],
});
const sender = () => ({ url: server.url, token: gitlab.token });

describe('the audit log', () => {
  let marks = 0;
  /** The lines written during `work`. A last write marks their end, since the log comes by another pipe than results. */
  async function audited(work) {
    const mark = async () => {
      const branch_name = `mark-${++marks}-`;
      await server.call('branch.create', { branch_name });
      await server.logged(branch_name);
      return server.stderr.length;
    };
    const start = await mark();
    await work();
    const end = await mark();
    return server.stderr.slice(start, end - 1).map((line) => JSON.parse(line));
  }

  it('names who wrote what, without content or token, and leaves reads out', async () => {
    const lines = await audited(async () => {
      await server.call('branch.list', { project_id: 1 });
      await server.call('issue.create', { project_id: `${gitlab.url}/demo/app`, title: 'Secret', description: 'Plan' });
    });
    const { id, iid } = gitlab.state.projects[0].issues.at(-1);
    expect(lines).toEqual([
      {
        time: expect.any(String),
        level: 'info',
        message: 'audit',
        caller: expect.stringMatching(/^token:[\w-]{22}$/),
        action: 'issue.create',
        kind: 'write',
        target: { project_id: 'demo/app' },
        result: { id, iid },
        outcome: 'ok',
        duration_ms: expect.any(Number),
      },
    ]);
  });

  it.each([
    [
      'branch.delete',
      { project_id: '1', branch_name: 'main' },
      { outcome: 'refused', kind: 'destructive', target: { branch_name: 'main' } },
    ],
    [
      'tag.create',
      { project_id: 'https://me:hunter2@example.com/a', tag_name: 'v2' },
      { outcome: 'refused', target: { tag_name: 'v2' } },
    ],
    ['issue.create', { project_id: 1, secret_id: 'hunter2' }, { outcome: 'invalid', target: { project_id: 1 } }],
    ['issue.create', { project_id: 404, title: 'hunter2' }, { outcome: 'gitlab_error', status: 404 }],
  ])('records %s %j', async (action, params, line) => {
    const lines = await audited(() => server.call(action, params));
    expect(lines).toMatchObject([{ action, ...line }]);
    expect(JSON.stringify(lines)).not.toContain('hunter2');
  });

  it('records a wizard once it ends, and not the rounds that only ask', async () => {
    let summary;
    expect(await audited(async () => (summary = await upToSummary(sender())))).toEqual([]);
    expect(await audited(() => confirm(sender(), summary))).toMatchObject([
      { action: 'issue.create', via: 'interactive.issue_create', outcome: 'ok' },
      { action: 'interactive.issue_create', outcome: 'ok' },
    ]);
  });

  it('records a cancel', async () => {
    const held = gitlab.hold('POST', '/projects/7/issues');
    const reply = await post(sender(), execute(2, 'issue.create', { project_id: 7, title: 'A' }));
    await held.arrived;
    reply.disconnect();
    expect(await server.logged('"cancelled"')).toMatchObject({ action: 'issue.create', target: { project_id: '7' } });
  });
});

describe('--log-level=error', () => {
  const quiet = useServer(gitlab, { args: ['--log-level=error'] });

  it('keeps the audit lines', async () => {
    await quiet.call('issue.create', { project_id: 1, title: 'A' });
    await quiet.logged('"message":"audit"');
  });
});

it("serves the public URL's path too", async () => {
  const url = new URL('/tools/gitlab', server.url).href;
  const reply = await send(url, gitlab.token, execute(1, 'branch.list', { project_id: 1 }), {
    host: 'mcp.example.com',
  });
  expect((await reply.ended)[0].result.structuredContent.branches).not.toHaveLength(0);
});

describe('metrics', () => {
  const scrape = async () =>
    (await fetch(`http://127.0.0.1:${(await server.logged('serving metrics')).port}/metrics`)).text();

  it('count calls under labels that no caller can choose', async () => {
    await round(sender(), 'tag.list', { project_id: 1 });
    for (const action of ['made.up', 'made.up_too']) await server.call(action);
    await server.callTool('made_up', {}).catch(() => {});
    const metrics = await scrape();
    expect(metrics).toContain('gitlab_mcp_calls_total{action="tag.list",outcome="ok"} 1\n');
    expect(metrics).toContain('gitlab_mcp_call_duration_seconds_count{action="tag.list"} 1\n');
    expect(metrics).toContain('gitlab_mcp_calls_total{action="unknown",outcome="invalid"} 3\n');
    expect(metrics).toContain('process_resident_memory_bytes');
    expect(metrics).not.toContain('made');
  });

  it('show a call while it runs', async () => {
    const held = gitlab.hold('GET', '/projects/1/repository/branches');
    const call = server.call('branch.list', { project_id: 1 });
    await held.arrived;
    expect(await scrape()).toContain('gitlab_mcp_running_calls 1\n');
    held.release();
    await call;
    expect(await scrape()).toContain('gitlab_mcp_running_calls 0\n');
  });

  it("are not on the MCP endpoint's listener", async () => {
    expect((await fetch(new URL('/metrics', server.url))).status).toBe(404);
  });
});

describe('trace context, with no OpenTelemetry SDK', () => {
  const traceparent = `00-${'a'.repeat(32)}-${'b'.repeat(16)}-01`;
  const other = `00-${'c'.repeat(32)}-${'d'.repeat(16)}-00`;
  const traceIn = ({ headers: { traceparent, tracestate, baggage } }) => ({ traceparent, tracestate, baggage });

  it.each([
    [{ traceparent, tracestate: 'a=1', baggage: 'user=1' }, {}, { traceparent, tracestate: 'a=1' }],
    [{ traceparent: other }, { traceparent }, { traceparent }],
    [{}, { traceparent, tracestate: 'a=1\r\nb: 2' }, { traceparent }],
    [{}, { traceparent: `${traceparent}\r\nb: 2` }, {}],
    [{ traceparent: traceparent.replaceAll('a', '0') }, { traceparent: 7 }, {}],
    [{}, {}, {}],
  ])('headers %j and _meta %j reach GitLab as %j', async (headers, _meta, sent) => {
    const call = execute(2, 'branch.list', { project_id: 1 });
    await (
      await post(sender(), { ...call, params: { ...call.params, _meta } }, headers)
    ).ended;
    expect(gitlab.requests.map(traceIn)).toEqual([sent]);
  });

  it('does not follow a redirect to storage', async () => {
    gitlab.on('GET', '/projects/1/jobs/5/trace', { status: 302, headers: { location: `${storage.url}/api/v4/log` } });
    gitlab.on('GET', '/projects/1/jobs/5', { status: 200, json: { id: 5, status: 'failed' } });
    await (
      await post(sender(), execute(2, 'job.trace', { project_id: 1, job_id: 5 }), { traceparent })
    ).ended;
    expect(gitlab.requests.map(traceIn)).toContainEqual({ traceparent });
    expect(storage.requests.map(traceIn)).toEqual([{}]);
  });
});

// The bundle has its own copy of the API, which ignores an SDK that was built on an older one.
describe('a preloaded OpenTelemetry SDK', () => {
  const traced = useServer(gitlab, { env: { NODE_OPTIONS: '--import ./test/operating/preloaded-sdk.js' } });

  it('gets the spans', async () => {
    await traced.call('branch.list', { project_id: 1 });
    expect(await traced.logged('"span"')).toEqual({ span: 'tools/call branch.list' });
  });
});
