// An application that serves the example's action on each platform, and calls it over HTTP.
import assert from 'node:assert/strict';
import { type AbstractHttpAdapter, NestFactory } from '@nestjs/core';
import { ExpressAdapter } from '@nestjs/platform-express';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import { callAction } from 'nestjs-gitlab-mcp/testing';

async function serveAndCall(adapter: AbstractHttpAdapter): Promise<void> {
  const { ReindexModule } = await import('../reindex.js');
  const app = await NestFactory.create(ReindexModule, adapter, { logger: ['error'] });
  await app.setGlobalPrefix('api').listen(0, '127.0.0.1');
  // Larger than either platform accepts by default.
  const _meta = { progressToken: 1, padding: 'x'.repeat(2 ** 21) };
  const params = { name: 'reindex_documents', arguments: { collection: 'orders', count: 3 }, _meta };
  const response = await fetch(`${await app.getUrl()}/api/mcp`, {
    method: 'POST',
    headers: { authorization: 'Bearer any', 'content-type': 'application/json', accept: 'text/event-stream' },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params }),
  });
  assert.match(await response.text(), /1\/3.*2\/3.*3\/3.*Reindexed 3 documents in orders/s);
  const { frames } = await callAction(app, 'documents.reindex', params.arguments);
  assert.equal(frames.length, 3);
  await app.close();
}

async function main(): Promise<void> {
  process.env.GITLAB_URL = 'http://127.0.0.1:9';
  await serveAndCall(new ExpressAdapter());
  await serveAndCall(new FastifyAdapter());
  console.log('served its own action on Express and Fastify');
}

void main();
