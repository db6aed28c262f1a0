/** Passes MCP messages between a client and a server, and onto the tape. */
import type { IncomingMessage } from 'node:http';
import { Transform } from 'node:stream';
import { text as readText } from 'node:stream/consumers';
import { StringDecoder } from 'node:string_decoder';
import { createParser } from 'eventsource-parser';
import type { Tap } from '../server/proxy.js';
import { isEventStream } from '../wire/http.js';
import { eraOf, type Id, parseMessages } from '../wire/messages.js';
import { type Command, ServerProcess } from '../wire/process.js';
import { eachLine } from '../wire/stdio.js';
import { bodyOf } from './body.js';
import type { McpTape } from './mcp-tape.js';
import type { AddedTokens } from './tokens.js';

export class Relay {
  constructor(
    private readonly tape: McpTape,
    private readonly tokens?: AddedTokens,
  ) {}

  /** Gives how the server ended, unless the client left first. */
  async stdio(command: Command): Promise<string | undefined> {
    const server = new ServerProcess(command);
    const { stdin, stdout, stderr } = server.child;
    eachLine(process.stdin, (line) => stdin.write(`${this.fromClient(line)}\n`));
    // Taping comes first: a client may end us as soon as it has its result, so by then the file must be written.
    eachLine(stdout, (line) => this.fromServer(line) && process.stdout.write(`${line}\n`));
    stderr.pipe(process.stderr);
    process.stdin.once('end', () => void server.stop());
    const how = await server.ended;
    return process.stdin.readableEnded ? undefined : how;
  }

  http(request: IncomingMessage): Tap {
    const scope = String(request.headers['mcp-session-id'] ?? '');
    const modern = eraOf(String(request.headers['mcp-protocol-version'] ?? '')) === 2026;
    let stream: Id | undefined;
    const fromServer = (text = ''): boolean => this.fromServer(text, scope, stream);
    return {
      body: readText(request).then((text) => {
        stream = parseMessages(text)?.find(({ method }) => method)?.id;
        return this.fromClient(text, scope);
      }),
      response(response) {
        if (isEventStream(response)) return eventFilter(fromServer);
        const reply = bodyOf(response);
        return void response.once('end', () => fromServer(reply.text()));
      },
      closed: (aborted) => aborted && modern && this.tape.cancel(stream, scope),
    };
  }

  /** Gives the text to pass on. */
  private fromClient(sent: string, scope?: string): string {
    const text = this.tokens?.addTo(sent) ?? sent;
    for (const message of parseMessages(text) ?? []) this.tape.fromClient(message, scope);
    return text;
  }

  /** Says whether to pass the text on. */
  private fromServer(text: string, scope?: string, stream?: Id): boolean {
    const messages = parseMessages(text);
    for (const message of messages ?? []) this.tape.fromServer(message, scope, stream);
    return !messages?.every((message) => this.tokens?.owns(message));
  }
}

/** Passes an event stream on, without the messages that are not to be kept. */
function eventFilter(keep: (data: string) => boolean): Transform {
  const decoder = new StringDecoder();
  const field = (name: string, value?: string): string => (value === undefined ? '' : `${name}: ${value}\n`);
  const parser = createParser({
    onRetry: (ms) => filter.push(`retry: ${ms}\n\n`),
    onComment: (comment) => filter.push(`: ${comment}\n\n`),
    onEvent({ id, event, data }) {
      if (data && (event ?? 'message') === 'message' && !keep(data)) return;
      const lines = data.split('\n').map((line) => field('data', line));
      filter.push(`${field('event', event)}${field('id', id)}${lines.join('')}\n`);
    },
  });
  const filter = new Transform({
    transform(chunk: Buffer, _, done) {
      parser.feed(decoder.write(chunk));
      done();
    },
  });
  return filter;
}
