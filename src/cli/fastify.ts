import { FastifyAdapter } from '@nestjs/platform-fastify';
import { readsOwnBodies } from '../adapters/mcp/http/body-limit.js';

export function fastifyAdapter(): FastifyAdapter {
  const adapter = new FastifyAdapter({
    routerOptions: { ignoreTrailingSlash: true },
    forceCloseConnections: true,
    skipMiddie: true,
  });
  // The endpoint reads the body itself: only after the caller is known, and with JSON-RPC errors for a bad one.
  const fastify = adapter.getInstance();
  fastify.removeAllContentTypeParsers();
  fastify.addContentTypeParser('*', (_request, _body, done) => done(null));
  readsOwnBodies.add(adapter);
  return adapter;
}
