import type { ServerResponse } from 'node:http';
import type { Socket } from 'node:net';

const bySocket = new WeakMap<Socket, Set<() => void>>();

/** Calls back once. A response that waits behind another on its connection is not told when that connection closes. */
export function whenClosed(response: ServerResponse, callback: () => void): void {
  const { socket } = response.req;
  if (response.destroyed || socket.destroyed) return callback();
  const waiting = bySocket.get(socket) ?? watch(socket);
  const close = (): void => void (waiting.delete(close) && callback());
  waiting.add(close);
  response.once('close', close);
}

function watch(socket: Socket): Set<() => void> {
  const waiting = new Set<() => void>();
  socket.once('close', () => waiting.forEach((close) => close()));
  bySocket.set(socket, waiting);
  return waiting;
}
