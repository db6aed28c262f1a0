// Every write request is the declared route of the innermost running action, so hooks and the audit log miss none.
import { AsyncLocalStorage } from 'node:async_hooks';
import { tmpdir } from 'node:os';
import { NestFactory } from '@nestjs/core';
import { GitLab, GitLabMcpModule } from 'nestjs-gitlab-mcp';
import { SystemClock } from '../../src/adapters/clock/system-clock.js';
import { HttpGitLab } from '../../src/adapters/gitlab/http-gitlab.js';
import { callAction } from '../../src/testing.js';
import { actions } from '../support/actions.js';
import { useGitLab } from '../support/server.js';
import { argumentsFor } from './arguments.js';
import { GRAPHQL, isQuery, mutationIn, mutationOf } from './graphql/made-up.js';
import { prepareFor } from './obliging-gitlab.js';
import { POSTS_TO_READ } from './particulars.js';
import { expectOfEach } from './run.js';

const ANSWERS = {
  title: 'Title',
  name: 'name',
  source_branch: 'topic',
  target_branch: 'main',
  tag_name: 'v1',
  visibility: 'private',
  confirmed: true,
};

const gitlab = useGitLab();
const running = new AsyncLocalStorage<any>();
const sent: { request: any; action: any; parent?: any }[] = [];
let http: HttpGitLab;
let app: any;

class Tracker {
  around(invocation, proceed) {
    return running.run(invocation, proceed);
  }
}

beforeAll(async () => {
  http = new HttpGitLab({ gitlabUrl: gitlab.url }, new SystemClock());
  const noting = (how) => (request, access) => {
    // A name is looked up before the hooks are entered.
    const { action, parent } = running.getStore() ?? {};
    sent.push({ request, action, parent });
    return http[how](request, access);
  };
  const providers = [{ provide: GitLab, useValue: { request: noting('request'), open: noting('open') } }];
  const options = {
    gitlabUrl: gitlab.url,
    logLevel: 'error',
    allowedUploadDirs: [tmpdir()],
    allowedDownloadDirs: [tmpdir()],
    hooks: [new Tracker()],
    providers,
  };
  app = await NestFactory.createApplicationContext(GitLabMcpModule.forRoot(options as any), { logger: false });
});
afterAll(async () => {
  await app.close();
  await http.close();
});

const patternOf = (route: string) => new RegExp(`^${route.replace(/:\w+/g, '[^/]+').replace(/\*\w+/, '.+')}$`);

test(
  'each write request belongs to an action or to one of its steps',
  () =>
    expectOfEach(actions, async (action) => {
      prepareFor(action, gitlab);
      sent.length = 0;
      const options = { token: gitlab.token, confirm: true, answers: ANSWERS };
      const { isError, text } = await callAction(app, action.id, argumentsFor(action, 'most'), options);
      expect(isError && text).toBe(false);

      expect(sent.filter(({ request }) => typeof request.reads !== 'boolean')).toEqual([]);
      const changing = sent.filter(({ request }) => !request.reads);
      const unsafe = sent.filter(
        ({ request }) =>
          !['GET', 'HEAD'].includes(request.method) && !isQuery({ path: request.path, body: request.json }),
      );
      expect(changing).toEqual(unsafe.filter(({ request }) => !POSTS_TO_READ.test(request.path)));
      // A download writes to the disk only.
      if (action.kind !== 'read' && !action.params.output_path) expect(changing).not.toEqual([]);
      for (const { request, action: sender, parent } of changing) {
        if (request.path === GRAPHQL) expect(mutationIn(request)).toBe(mutationOf(sender));
        else
          expect(`${request.method} ${request.path}`).toMatch(patternOf(sender.rest?.route ?? 'no route is declared'));
        if (parent) expect([...parent.uses, ...Object.values(parent.usesWith ?? {})]).toContain(sender.id);
      }
    }),
  300_000,
);
