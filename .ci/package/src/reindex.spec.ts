// Runs in a CommonJS application's jest, with no configuration for this package.
import type { INestApplication } from '@nestjs/common';
import { Test } from '@nestjs/testing';
import { GitLab } from 'nestjs-gitlab-mcp';
import { callAction } from 'nestjs-gitlab-mcp/testing';

const request = jest.fn().mockResolvedValue({ status: 201, headers: {}, body: { id: 7, iid: 1 } });
let app: INestApplication;

beforeAll(async () => {
  process.env.GITLAB_URL = 'http://127.0.0.1:9';
  const { ReindexModule } = jest.requireActual('./reindex');
  const builder = Test.createTestingModule({ imports: [ReindexModule] });
  app = (await builder.overrideProvider(GitLab).useValue({ request }).compile()).createNestApplication();
  await app.listen(0, '127.0.0.1');
});
afterAll(() => app.close());

it("calls the application's action", async () => {
  const { data, frames } = await callAction(app, 'documents.reindex', { collection: 'orders', count: 2 });
  expect(data).toEqual({ collection: 'orders', indexed: 2 });
  expect(frames.map(({ progress }) => progress)).toEqual([1, 2]);
});

it('calls a built-in action, whose code loads on demand', async () => {
  const { data } = await callAction(app, 'issue.create', { project_id: 1, title: 'A', description: '/close' });
  expect(data).toMatchObject({ iid: 1 });
  expect(request).toHaveBeenCalledTimes(1);
});

it('serves HTTP, and searches the whole catalog', async () => {
  const params = { name: 'gitlab_find_action', arguments: { query: 'rebuild the search index' } };
  const response = await fetch(`${await app.getUrl()}/mcp`, {
    method: 'POST',
    headers: { authorization: 'Bearer any', 'content-type': 'application/json' },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params }),
  });
  expect(await response.text()).toContain('documents.reindex');
});
