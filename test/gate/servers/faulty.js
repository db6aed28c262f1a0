// A server of ./faults.js as a program: `node faulty.js NAME [--http [PORT]]`. REVISIONS lists those that it speaks.
import { spawn } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { faulty } from './faults.js';
import { encode, httpServer, serveStdio } from './wire-server.js';

const [fault, transport, port = 0] = process.argv.slice(2);
const { PID_FILE, CALL_FILE, REVISIONS } = process.env;
const onCall = ({ name }) => CALL_FILE && appendFileSync(CALL_FILE, `${name}\n`);
const handle = faulty(fault, { revisions: REVISIONS?.split(','), onCall });

if (PID_FILE) {
  // As unwilling to end as a server can be, and with a child of the same mind.
  const child = spawn('sh', ['-c', 'trap "" TERM; exec sleep 600'], { stdio: 'inherit' });
  process.on('SIGTERM', () => {});
  appendFileSync(PID_FILE, `${process.pid}\n${child.pid}\n`);
}

if (transport === '--http') {
  const server = httpServer(handle);
  server.listen(port, '127.0.0.1', () => {
    if (!port) console.error(`listening on http://127.0.0.1:${server.address().port}/mcp`);
  });
} else {
  if (fault === 'banner') console.log('Server started');
  if (fault === 'crash-at-discover') process.stdin.on('data', (text) => text.includes('discover') && process.exit(4));
  if (fault === 'farewell') process.stdin.on('end', () => console.log('Goodbye'));
  serveStdio(
    handle,
    fault === 'loose-json' ? (reply) => console.log(`${encode(reply).replace(',', ',\r')}\r`) : undefined,
  );
}
