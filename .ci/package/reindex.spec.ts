// Runs in a CommonJS application's jest, with no configuration for this package.
import { Test, type TestingModule } from '@nestjs/testing';
import { GitLab } from 'nestjs-gitlab-mcp';
import { callAction } from 'nestjs-gitlab-mcp/testing';

const request = jest.fn().mockResolvedValue({ status: 201, headers: {}, body: { id: 7, iid: 1 } });
let app: TestingModule;

beforeAll(async () => {
  process.env.GITLAB_URL = 'http://127.0.0.1:9';
  const { ReindexModule } = jest.requireActual('./reindex');
  const builder = Test.createTestingModule({ imports: [ReindexModule] });
  app = await builder.overrideProvider(GitLab).useValue({ request }).compile();
  await app.init();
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
