import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { NestFactory } from '@nestjs/core';
import { inMemoryWire } from '../support/embedded.js';
import { useGitLab } from '../support/server.js';

const gitlab = useGitLab();
const client = new Client({ name: 'test-client', version: '1.0.0' });
let app, index;

beforeAll(async () => {
  process.env.GITLAB_URL = gitlab.url;
  const { ReindexModule, SearchIndex } = await import('../../examples/reindex/reindex.js');
  app = await NestFactory.createApplicationContext(ReindexModule, { logger: false });
  index = app.get(SearchIndex);
  await client.connect(inMemoryWire(app, gitlab.token));
});

afterAll(async () => {
  await client.close();
  await app.close();
});

it('reports five frames, then returns its result', async () => {
  const frames = [];
  const call = { name: 'reindex_documents', arguments: { collection: 'orders', count: 5 } };
  const result = await client.callTool(call, undefined, { onprogress: (frame) => frames.push(frame) });

  expect(frames).toEqual(
    [1, 2, 3, 4, 5].map((done) => ({ progress: done, total: 5, message: `Indexed ${done}/5 in orders` })),
  );
  expect(result).toEqual({
    content: [{ type: 'text', text: 'Reindexed 5 documents in orders.' }],
    structuredContent: { collection: 'orders', indexed: 5 },
  });
  expect(index.documents.size).toBe(5);
});

it('takes its schema from the input class', async () => {
  const { tools } = await client.listTools();
  expect(tools.find(({ name }) => name === 'reindex_documents').inputSchema).toEqual({
    type: 'object',
    properties: {
      collection: { type: 'string', description: 'The collection to index' },
      count: { type: 'integer', description: 'How many documents it holds' },
    },
    required: ['collection', 'count'],
  });
});

it("normalises input, then applies the class's own rules", async () => {
  const run = (count) =>
    client.callTool({
      name: 'gitlab_execute_action',
      arguments: { action: 'documents.reindex', params: { collection: 'a', count } },
    });
  expect((await run('2')).structuredContent).toEqual({ collection: 'a', indexed: 2 });
  expect(await run(0)).toEqual({
    isError: true,
    content: [{ type: 'text', text: 'count must be a positive number (got 0).' }],
  });
});
