/** The settings of frameworks and proxies that are known to cause each symptom. */
import type { Call } from '../wire/call.js';
import type { Client } from '../wire/client.js';

const PYTHON_FIX = 'call ctx.session.send_progress_notification with related_request_id=ctx.request_id';

const NEST_FIX = "call notify on the SDK's context, ctx.getArgByIndex(4).mcpReq";

export const ON_THE_GET_STREAM = [
  'A client that holds no GET stream gets none of these frames. What is known to send them there:',
  `- The Python SDK's ctx.report_progress. Instead, ${PYTHON_FIX}.`,
  `- MCP-Nest's ctx.reportProgress. Instead, ${NEST_FIX}.`,
  "- server.notification in the TypeScript SDKs. Instead, call the handler's own sendNotification or notify.",
];

export const ON_ANOTHER_STREAM =
  "The tokens are right, but the frames came on the other call's response stream, and are lost once that ends. " +
  'A bridge from stdio that does not route frames by their token does this, such as supergateway --stateful.';

const isStateless = ({ wire, era }: Client): boolean => wire.kind === 'http' && era === 2025 && !wire.sessionId;

export const missedCancel = (client: Client): string[] =>
  isStateless(client)
    ? [
        'The server gave out no Mcp-Session-Id. A stateless handler that makes a new server for each request ' +
          'misses every cancel, since notifications/cancelled arrives in a request of its own. Turn sessions on: ' +
          'sessionIdGenerator in the TypeScript SDKs, stateless_http=False in Python, stateless: false in npm fastmcp.',
      ]
    : [];

export const IGNORED_CANCEL =
  "Stop the work when the handler's abort signal fires. In MCP-Nest, that is ctx.getArgByIndex(4).mcpReq.signal.";

export function heldBack({ head }: Call): string {
  const symptom = 'Every frame came together with the result';
  return head?.encoding
    ? `${symptom}, in a response compressed with ${head.encoding}. A compressor holds frames back: leave ` +
        "text/event-stream out of nginx's gzip_types and of any compression middleware, or send X-Accel-Buffering: no."
    : `${symptom}: the server, or a proxy before it, buffers the response. ` +
        'For nginx, set proxy_buffering off or send X-Accel-Buffering: no.';
}

/** Why the transport may have dropped the frames of a call that got none, if it may have. */
export function lostFrames(client: Client, { head }: Call): string | undefined {
  if (head && !head.isStream) {
    return (
      'The server answered with JSON, which cannot carry frames. That is enableJsonResponse in the TypeScript SDKs ' +
      'and npm fastmcp, json_response=True in Python, and the default of MCP-Nest, which needs statefulMode: true.'
    );
  }
  if (!isStateless(client)) return undefined;
  return (
    'The server is stateless, so it drops whatever it would send on the GET stream. ' +
    `The Python SDK's ctx.report_progress does that under stateless_http=True: ${PYTHON_FIX}. ` +
    'MCP-Nest needs statefulMode: true.'
  );
}
