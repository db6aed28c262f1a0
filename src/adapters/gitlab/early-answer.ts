import type { Socket } from 'node:net';

type Done = (error?: NodeJS.ErrnoException | null) => void;

const prepared = new WeakSet<Socket>();

/**
 * A server that refuses an upload answers and hangs up while we are still writing. Node closes a socket at its first
 * failed write, with that answer unread. Here such a write just never completes, so the reading side goes on to find
 * either the answer or the hang-up.
 */
export function keepReadingAfterFailedWrite(socket: Socket): void {
  if (prepared.has(socket)) return;
  prepared.add(socket);
  const write = socket._write.bind(socket);
  const writev = socket._writev?.bind(socket);
  socket._write = (chunk, encoding, done) => write(chunk, encoding, unlessHungUp(done));
  if (writev) socket._writev = (chunks, done) => writev(chunks, unlessHungUp(done));
}

function unlessHungUp(done: Done): Done {
  return (error) => {
    if (error?.code !== 'EPIPE' && error?.code !== 'ECONNRESET') done(error);
  };
}
