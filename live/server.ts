// The built server, and an MCP client that calls its actions.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';

/** The way to the GitLab, and no other setting of the user's: one such as read-only mode would change the results. */
const PASSED_ON = /^(PATH|GITLAB_URL|GITLAB_TOKEN|NODE_EXTRA_CA_CERTS|(HTTPS?|ALL|NO)_PROXY)$/i;

/** Above the longest wait of any flow. */
const CALL_TIMEOUT_MS = 360_000;

export type CallAction = <Result = Record<string, unknown>>(action: string, params?: object) => Promise<Result>;

export interface LiveServer {
  /** Calls are cancelled by `signal`, and `warn` gets the warnings in their results. */
  caller(options?: { signal?: AbortSignal; warn?: (text: string) => void }): CallAction;
  stop(): Promise<void>;
}

/** `folder` is its home, and holds the files that it may read and write. */
export async function startServer(folder: string, flags: readonly string[]): Promise<LiveServer> {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => PASSED_ON.test(name)));
  const own = ['--log-level=error', `--allowed-upload-dirs=${folder}`, `--allowed-download-dirs=${folder}`];
  // Detached, so that Ctrl-C does not reach it. It ends when its input does.
  const child = spawn(process.execPath, [resolve('dist/main.js'), ...own, ...flags], {
    env: { ...env, HOME: folder },
    cwd: folder,
    detached: true,
  });
  child.stderr.pipe(process.stderr);
  child.stdin.on('error', () => {});
  const exited = once(child, 'close');
  const client = new Client({ name: 'live-test', version: '1.0.0' });
  void exited.then(() => client.close());
  // The SDK's framing is the same at both ends, and this class takes any two streams.
  await client.connect(new StdioServerTransport(child.stdout, child.stdin));

  return {
    caller:
      ({ signal, warn } = {}) =>
      async <Result>(action: string, params = {}) => {
        const request = { name: 'gitlab_execute_action', arguments: { action, params, confirm: true } };
        const result = await client.callTool(request, { signal, timeout: CALL_TIMEOUT_MS, onprogress: () => {} });
        const [first] = result.content;
        if (result.isError) throw new Error(`${action}: ${first?.type === 'text' ? first.text : 'failed'}`);
        const data = result.structuredContent as { warnings?: string[] };
        for (const warning of data.warnings ?? []) warn?.(`${action}: ${warning}`);
        return data as Result;
      },
    async stop() {
      child.stdin.end();
      await exited;
    },
  };
}
