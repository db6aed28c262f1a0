import { accessSync, constants, existsSync, writeFileSync } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import { dirname } from 'node:path';
import type { Readable } from 'node:stream';
import { StringDecoder } from 'node:string_decoder';
import { eventReader, isEventStream } from '../wire/http.js';
import { eraOf, type Id, type Message, parseMessages } from '../wire/messages.js';
import { ServerProcess } from '../wire/process.js';
import { eachLine } from '../wire/stdio.js';
import { GitLabTape } from './gitlab-tape.js';
import { McpTape } from './mcp-tape.js';
import { bodyOf, startProxy, type Tap } from './proxy.js';
import { Redactor } from './redact.js';
import { sessionOf, toYaml } from './write-session.js';

export interface RecordOptions {
  out: string;
  force: boolean;
  target: { url: URL } | { argv: string[] };
  headers: Record<string, string>;
  port: number;
  /** The GitLab to record too, and the port on which the server reaches it through us. */
  gitlab?: URL;
  gitlabPort: number;
}

/** On stdio, stdout belongs to the client. */
const say = (text: string): boolean => process.stderr.write(`mcp-progress-gate: ${text}\n`);

const each = (text: string | undefined, take: (message: Message) => void): void =>
  parseMessages(text ?? '')?.forEach(take);

function tapMcp(tape: McpTape, request: IncomingMessage): Tap {
  const scope = String(request.headers['mcp-session-id'] ?? '');
  const body = bodyOf(request);
  let stream: Id | undefined;
  request.once('end', () =>
    each(body.text(), (message) => {
      if (message.method) stream = message.id;
      tape.fromClient(message, scope);
    }),
  );
  const fromServer = (text?: string): void => each(text, (message) => tape.fromServer(message, scope, stream));
  return {
    response(response) {
      if (isEventStream(response)) {
        const [feed, decoder] = [eventReader(fromServer), new StringDecoder()];
        response.on('data', (chunk: Buffer) => feed(decoder.write(chunk)));
      } else {
        const reply = bodyOf(response);
        response.once('end', () => fromServer(reply.text()));
      }
    },
    closed(aborted) {
      if (aborted && eraOf(String(request.headers['mcp-protocol-version'] ?? '')) === 2026) tape.cancel(stream, scope);
    },
  };
}

async function relayStdio(tape: McpTape, argv: string[], env: NodeJS.ProcessEnv): Promise<number> {
  const server = new ServerProcess({ argv, env });
  const { stdin, stdout, stderr } = server.child;
  const watch = (input: Readable, take: (message: Message) => void): void =>
    eachLine(input, (line) => each(line, take));
  // Watching comes first: a client may end us as soon as it has its result, so by then the file must be written.
  watch(process.stdin, (message) => tape.fromClient(message));
  watch(stdout, (message) => tape.fromServer(message));
  process.stdin.pipe(stdin);
  stdout.pipe(process.stdout);
  stderr.pipe(process.stderr);
  process.stdin.once('end', () => void server.stop());
  const how = await server.ended;
  if (process.stdin.readableEnded) return 0;
  say(how);
  return 2;
}

/** Runs until the client leaves (stdio) or until it is interrupted (HTTP). The file is written after every call. */
export async function record(options: RecordOptions): Promise<number> {
  const { out, target, headers } = options;
  if (existsSync(out) && !options.force) throw new Error(`${out} exists; choose another name, or pass --force`);
  accessSync(dirname(out), constants.W_OK);
  const redactor = new Redactor();
  redactor.learn({ ...process.env, ...headers });
  if ('argv' in target) redactor.learnFlags(target.argv);
  const learning = (tap: (request: IncomingMessage) => Tap) => (request: IncomingMessage) => {
    redactor.learn(request.headers);
    return tap(request);
  };

  let saved = false;
  const mcp: McpTape = new McpTape(save);
  const gitlab = options.gitlab && new GitLabTape(save);
  const env: NodeJS.ProcessEnv = {};
  function save(): void {
    const session = sessionOf(mcp, gitlab, redactor);
    if (!session) return;
    const text = out.endsWith('.json') ? `${JSON.stringify(session, null, 2)}\n` : toYaml(session);
    writeFileSync(out, text);
    saved = true;
  }
  process.once('exit', () => say(saved ? `wrote ${out}` : 'no tool call was completed, so no session was written'));

  if (options.gitlab && gitlab) {
    const base = options.gitlab.href.replace(/(\/api\/v4)?\/?$/, '');
    const destination = (path: string): URL => new URL(`${base}/${path.slice(1)}`);
    env.GITLAB_URL = await startProxy({ port: options.gitlabPort, destination, tap: learning((r) => gitlab.tap(r)) });
    if ('url' in target) say(`the server's GITLAB_URL must be ${env.GITLAB_URL}`);
  }
  if ('argv' in target) return relayStdio(mcp, target.argv, env);

  const tap = learning((request) => tapMcp(mcp, request));
  const origin = await startProxy({ port: options.port, headers, destination: () => target.url, tap });
  say(`listening; point the client at ${origin}/mcp and press Ctrl+C when done`);
  return new Promise(() => undefined);
}
