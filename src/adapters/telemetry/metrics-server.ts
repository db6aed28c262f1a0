import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { collectDefaultMetrics, Registry } from 'prom-client';
import type { Address } from '../../config/values.js';
import { messageOf } from '../../core/common/errors.js';
import type { Log } from '../../core/ports/log.js';

/** On a listener of its own, so that publishing the MCP endpoint never publishes the metrics. */
export async function serveMetrics({ host, port }: Address, log: Log): Promise<Registry> {
  const registry = new Registry();
  collectDefaultMetrics({ register: registry });
  const server = createServer((request, response) => {
    if (request.url?.split('?')[0] !== '/metrics') return void response.writeHead(404).end();
    registry.metrics().then(
      (text) => response.writeHead(200, { 'Content-Type': registry.contentType }).end(text),
      () => response.writeHead(500).end(),
    );
  });
  await once(server.listen(port, host).unref(), 'listening').catch((error: unknown) => {
    throw new Error(`Cannot listen on ${host}:${port} (${messageOf(error)}). Choose another --metrics-addr.`);
  });
  log.write('info', 'serving metrics', { host, port: (server.address() as AddressInfo).port });
  return registry;
}
