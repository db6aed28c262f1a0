import { createInterface } from 'node:readline';
import type { ServerProcess } from './process.js';
import type { OpenWire } from './wire.js';

export const stdioWire =
  (server: ServerProcess): OpenWire =>
  (listener) => {
    const { stdin, stdout } = server.child;
    stdout.on('data', (chunk: Buffer) => listener.received(chunk.length));
    createInterface({ input: stdout, crlfDelay: Infinity }).on('line', (line) => listener.receive(line, 'stdio'));
    void server.ended.then((how) => listener.fail(how));
    return {
      kind: 'stdio',
      send(message) {
        stdin.write(`${JSON.stringify(message)}\n`);
        return Promise.resolve();
      },
      close() {
        stdout.destroy();
        return server.stop();
      },
    };
  };
