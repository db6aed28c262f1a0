import {
  context,
  createTraceState,
  INVALID_SPAN_CONTEXT,
  isSpanContextValid,
  type Span,
  type SpanContext,
  SpanKind,
  SpanStatusCode,
  trace,
} from '@opentelemetry/api';
import type { CallRecord } from '../../core/call/record.js';
import type { TraceHeaders } from '../../core/ports/gitlab.js';
import type { CallRequest } from '../../core/call/request.js';
import { VERSION } from '../../version.js';

type TraceCarrier = Readonly<Record<string, unknown>> | undefined;

const TRACEPARENT = /^(?!ff)[\da-f]{2}-([\da-f]{32})-([\da-f]{16})-([\da-f]{2})(?:-|$)/;

/**
 * The span of one request that runs actions, such as a tool call. Without an OpenTelemetry SDK it records nothing and stands for
 * the caller's own span, so the trace still reaches GitLab. The API has no propagator until an SDK brings one, hence
 * the W3C format here.
 */
export class CallSpan {
  private readonly span: Span;

  constructor(
    private readonly method: string,
    meta: TraceCarrier,
    headers: TraceCarrier,
  ) {
    const active = context.active();
    const local = trace.getSpanContext(active);
    const fromHeaders = contextIn(headers);
    // A host that traces HTTP has already continued the header's trace, with a span that is the nearer parent.
    const remote = contextIn(meta) ?? (fromHeaders?.traceId === local?.traceId ? undefined : fromHeaders);
    const parent = remote ? trace.setSpanContext(active, remote) : active;
    // Asked for each time, since an SDK may register after this file has loaded.
    const tracer = trace.getTracer('nestjs-gitlab-mcp', VERSION);
    this.span = tracer.startSpan(method, { kind: SpanKind.SERVER }, parent);
  }

  /** What ties a call to this span. */
  get origin(): Pick<CallRequest, 'trace' | 'onRecord'> {
    return { trace: this.headers, onRecord: (record) => this.describe(record) };
  }

  /** What tells GitLab that its work belongs to this span. */
  private get headers(): TraceHeaders | undefined {
    const own = this.span.spanContext();
    if (!isSpanContextValid(own)) return undefined;
    const traceparent = `00-${own.traceId}-${own.spanId}-${own.traceFlags.toString(16).padStart(2, '0')}`;
    const tracestate = own.traceState?.serialize();
    return tracestate ? { traceparent, tracestate } : { traceparent };
  }

  /** Spans that `work` starts, a host action's for instance, become children of this one. */
  during<Value>(work: () => Promise<Value>): Promise<Value> {
    // Nobody traces.
    if (this.span.spanContext() === INVALID_SPAN_CONTEXT) return work();
    return context.with(trace.setSpan(context.active(), this.span), work).finally(() => this.span.end());
  }

  private describe({ action, outcome }: CallRecord): void {
    if (!this.span.isRecording()) return;
    if (action) this.span.updateName(`${this.method} ${action}`);
    this.span.setAttributes({
      'mcp.method.name': this.method,
      'gitlab_mcp.action': action,
      'gitlab_mcp.outcome': outcome,
    });
    if (outcome === 'failed' || outcome === 'gitlab_error') this.span.setStatus({ code: SpanStatusCode.ERROR });
  }
}

function contextIn(carrier: TraceCarrier): SpanContext | undefined {
  const { traceparent, tracestate } = carrier ?? {};
  const [, traceId, spanId, flags] = (typeof traceparent === 'string' && TRACEPARENT.exec(traceparent)) || [];
  if (!traceId || !spanId || !flags) return undefined;
  const traceState = typeof tracestate === 'string' ? createTraceState(tracestate) : undefined;
  const remote = { traceId, spanId, traceFlags: parseInt(flags, 16), traceState, isRemote: true };
  return isSpanContextValid(remote) ? remote : undefined;
}
