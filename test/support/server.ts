// The built server, a stand-in GitLab and an SDK client, wired together.
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { type StandIn, startStandIn } from '../../src/stand-in/index.js';
import { launch, launchHttp } from './process.js';

export interface Setup {
  transport?: 'stdio' | 'http';
  era?: '2025' | '2026';
  surface?: 'dynamic' | 'meta' | 'individual';
  args?: string[];
  env?: Record<string, string>;
  cwd?: string;
  token?: string;
  /** False for a client that cannot be asked questions. */
  forms?: boolean;
  /** The client shows MCP Apps. */
  views?: boolean;
}

export interface CallOptions {
  confirm?: boolean;
  /** `null` sends none. */
  progressToken?: string | number | null;
  signal?: AbortSignal;
  onFrame?: (frame: any) => void;
  /** Answers the server's forms, for one call at a time. */
  answer?: (form: any) => any;
  /** The individual tool's name, where it is not `gitlab_<domain>_<name>`. */
  tool?: string;
}

const VIEWS = { 'io.modelcontextprotocol/ui': { mimeTypes: ['text/html;profile=mcp-app'] } };

export type Server = Awaited<ReturnType<typeof startServer>>;

export async function startServer(gitlab: Pick<StandIn, 'url' | 'token'>, setup: Setup = {}) {
  const { transport = 'stdio', surface = 'dynamic', token = gitlab.token, cwd } = setup;
  const args = [`--tool-surface=${surface}`, ...(setup.args ?? [])];
  const env = { GITLAB_URL: gitlab.url, ...setup.env };
  const launched =
    transport === 'http'
      ? await launchHttp(args, env, cwd)
      : { ...launch(args, { GITLAB_TOKEN: token, ...env }, cwd), url: '' };
  // The SDK's stdio framing is the same at both ends, and this class takes any two streams.
  const wire =
    transport === 'http'
      ? httpWire(launched.url, token)
      : new StdioServerTransport(launched.child.stdout, launched.child.stdin);
  const connection = await connect(wire, setup);
  return {
    ...launched,
    ...connection,
    async close() {
      await connection.client.close();
      await launched.stop();
    },
  };
}

export function httpWire(url: string, token: string) {
  return new StreamableHTTPClientTransport(new URL(url), {
    requestInit: { headers: { Authorization: `Bearer ${token}` } },
  });
}

export async function connect(wire: any, { era = '2025', surface = 'dynamic', forms = true, views }: Setup = {}) {
  const client = new Client(
    { name: 'test', version: '1' },
    {
      capabilities: { ...(forms && { elicitation: {} }), ...(views && { extensions: VIEWS }) },
      versionNegotiation: { mode: era === '2026' ? { pin: '2026-07-28' } : 'legacy' },
    },
  );
  let answer: CallOptions['answer'];
  if (forms) client.setRequestHandler('elicitation/create', ({ params }) => answer?.(params) ?? { action: 'decline' });
  await client.connect(wire);

  // Frames are taken off the wire, before the SDK can hide or add any.
  const watchers = new Map<unknown, (frame: any) => void>();
  const deliver = wire.onmessage;
  wire.onmessage = (message: any, extra: any) => {
    if (message.method !== 'notifications/progress') return deliver(message, extra);
    const { progressToken, ...frame } = message.params;
    watchers.get(progressToken)?.(frame);
  };

  let calls = 0;
  async function callTool(name: string, args: any, options: CallOptions = {}) {
    const { progressToken = `call-${++calls}`, signal } = options;
    const frames: any[] = [];
    watchers.set(progressToken, (frame) => {
      frames.push(frame);
      options.onFrame?.(frame);
    });
    answer = options.answer;
    const meta = progressToken === null ? {} : { _meta: { progressToken } };
    const result: any = await client.request(
      { method: 'tools/call', params: { name, arguments: args, ...meta } },
      { signal, timeout: 600_000 },
    );
    return {
      result,
      frames,
      isError: result.isError === true,
      text: result.content[0].text as string,
      data: result.structuredContent,
    };
  }

  return {
    client,
    callTool,
    /** Runs an action through whichever surface the server has. */
    call(id: string, params: any = {}, options: CallOptions = {}) {
      const [domain, name] = id.split('.');
      const confirm = options.confirm ? { confirm: true } : {};
      if (surface === 'dynamic') return callTool('gitlab_execute_action', { action: id, params, ...confirm }, options);
      if (surface === 'meta' && !['interactive', 'discover_project'].includes(domain)) {
        return callTool(`gitlab_${domain}`, { action: name, params: { ...params, ...confirm } }, options);
      }
      return callTool(options.tool ?? `gitlab_${domain}_${name}`, { ...params, ...confirm }, options);
    },
  };
}

/** A stand-in for the enclosing block, reset before each test. */
export function useGitLab(options?: Parameters<typeof startStandIn>[0]) {
  const gitlab = {} as StandIn;
  beforeAll(async () => void Object.assign(gitlab, await startStandIn(options)));
  beforeEach(() => gitlab.reset());
  afterAll(() => gitlab.close());
  return gitlab;
}

/** One server process for the enclosing block. */
export function useServer(gitlab: StandIn, setup: Setup | (() => Setup) = {}) {
  const server = {} as Server;
  beforeAll(
    async () => void Object.assign(server, await startServer(gitlab, typeof setup === 'function' ? setup() : setup)),
  );
  afterAll(() => server.close());
  return server;
}

/** The requests that may have changed something. */
export const writes = (gitlab: StandIn) =>
  gitlab.requests.filter(({ method }) => method !== 'GET' && method !== 'HEAD');
