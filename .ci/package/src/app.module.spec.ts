// Runs in the application's jest, with the setup that docs/embedding-tests.md gives for its Nest.
import { JwtService } from '@nestjs/jwt';
import { Test } from '@nestjs/testing';
import { GitLab } from 'nestjs-gitlab-mcp';
import { callAction } from 'nestjs-gitlab-mcp/testing';
import { AppModule } from './app.module';

it('loads AppModule, with nestjs-pino, and calls a guarded action', async () => {
  process.env.GITLAB_URL = 'http://127.0.0.1:9';
  const gitlab = { request: async () => ({ status: 201, headers: {}, body: { id: 7, iid: 1 } }) };
  const builder = Test.createTestingModule({ imports: [AppModule] });
  const app = await builder.overrideProvider(GitLab).useValue(gitlab).compile();
  await app.init();
  const fileIssueAs = (role: string) => {
    const headers = { authorization: `Bearer ${app.get(JwtService).sign({ sub: 'someone', role })}` };
    return callAction(app, 'issue.create', { project_id: 1, title: 'A' }, { request: { headers } });
  };

  expect(await fileIssueAs('admin')).toMatchObject({ isError: false, data: { iid: 1 } });
  expect(await fileIssueAs('viewer')).toMatchObject({ isError: true, text: expect.stringContaining('Forbidden') });
  await app.close();
});
