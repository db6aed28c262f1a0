import { SpanStatusCode, trace } from '@opentelemetry/api';
import { InMemorySpanExporter, NodeTracerProvider, SimpleSpanProcessor } from '@opentelemetry/sdk-trace-node';
import { Registry } from 'prom-client';
import { useGitLab } from '../support/server.js';
import { startInProcess } from '../support/in-process.js';

const gitlab = useGitLab();
const exporter = new InMemorySpanExporter();
const metrics = new Registry();
const hostSpan = { around: (_invocation, proceed) => (trace.getTracer('host').startSpan('check').end(), proceed()) };
let server;

beforeAll(async () => {
  new NodeTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }).register();
  server = await startInProcess(gitlab, { metrics, hooks: [hostSpan] });
});
beforeEach(() => exporter.reset());
afterAll(() => server.close());

it("puts its span between the caller's and those of the host and GitLab", async () => {
  const [traceId, spanId] = ['a'.repeat(32), 'b'.repeat(16)];
  await server.client.callTool({
    name: 'gitlab_execute_action',
    arguments: { action: 'branch.list', params: { project_id: 1 } },
    _meta: { traceparent: `00-${traceId}-${spanId}-01` },
  });
  const [host, own] = exporter.getFinishedSpans();
  expect(own).toMatchObject({ name: 'tools/call branch.list', parentSpanContext: { traceId, spanId } });
  expect(own.attributes).toEqual({
    'mcp.method.name': 'tools/call',
    'gitlab_mcp.action': 'branch.list',
    'gitlab_mcp.outcome': 'ok',
  });
  expect(host.parentSpanContext.spanId).toBe(own.spanContext().spanId);
  expect(gitlab.requests.at(-1).headers.traceparent).toBe(`00-${traceId}-${own.spanContext().spanId}-01`);
});

it("marks a failure in the span, and in the host's registry", async () => {
  await server.call('tag.list', { project_id: 404 });
  expect(exporter.getFinishedSpans().at(-1).status).toEqual({ code: SpanStatusCode.ERROR });
  expect(await metrics.metrics()).toContain('gitlab_mcp_calls_total{action="tag.list",outcome="gitlab_error"} 1\n');
});
