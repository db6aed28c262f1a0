/** A server inside the gate's own process. */
import { once } from 'node:events';
import type { Server as HttpServer } from 'node:http';
import type { AddressInfo } from 'node:net';

/** As much of Nest's `INestApplication` as the gate uses. */
export interface NestApplication {
  getHttpServer(): unknown;
  listen(port: number, hostname: string): Promise<unknown>;
  close(): Promise<void>;
}

export type App = NestApplication | HttpServer;

const httpServerOf = (app: App): HttpServer => ('getHttpServer' in app ? (app.getHttpServer() as HttpServer) : app);

/** Has it listen on a free port of 127.0.0.1, unless it listens already. */
export async function urlOf(app: App, path = '/mcp'): Promise<URL> {
  const server = httpServerOf(app);
  if (!server.listening) {
    await ('getHttpServer' in app ? app.listen(0, '127.0.0.1') : once(app.listen(0, '127.0.0.1'), 'listening'));
  }
  const { address, port } = server.address() as AddressInfo;
  return new URL(path, `http://${address === '::1' ? '[::1]' : '127.0.0.1'}:${port}`);
}

export async function stopApp(app: App): Promise<void> {
  // A call that ignored its cancel would keep its connection, and so the server, open.
  httpServerOf(app).closeAllConnections();
  await ('getHttpServer' in app ? app.close() : once(app.close(), 'close'));
}
