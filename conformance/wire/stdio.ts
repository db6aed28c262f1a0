import type { Readable } from 'node:stream';
import { StringDecoder } from 'node:string_decoder';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ServerProcess } from './process.js';
import type { OpenWire } from './wire.js';

/** What a server prints may sit in its buffer until it exits, so it gets this long to do that by itself. */
const EXIT_MS = 2000;

/** Only a line feed ends a message. `readline` also splits at CR and, in Node 24, at U+2028, which JSON may hold. */
export function eachLine(input: Readable, take: (line: string) => void): void {
  const decoder = new StringDecoder();
  let rest = '';
  input.on('data', (chunk: Buffer) => {
    const lines = decoder.write(chunk).split('\n');
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? '';
    for (const line of lines) take(line);
  });
  input.once('end', () => rest && take(rest));
}

export const stdioWire =
  (server: ServerProcess): OpenWire =>
  (listener) => {
    const { stdin, stdout } = server.child;
    stdout.on('data', (chunk: Buffer) => {
      listener.received(chunk.length);
      if (listener.failure) stdout.destroy();
    });
    eachLine(stdout, (line) => listener.receive(line, 'stdio'));
    void server.ended.then((how) => listener.fail(how));
    return {
      kind: 'stdio',
      send(message) {
        stdin.write(`${JSON.stringify(message)}\n`);
        return Promise.resolve();
      },
      async close() {
        stdin.end();
        if (!listener.failure) await Promise.race([server.ended, sleep(EXIT_MS, undefined, { ref: false })]);
        await server.stop();
      },
    };
  };
