import { Injectable, Scope, SetMetadata, UseGuards } from '@nestjs/common';
import { APP_GUARD, Reflector } from '@nestjs/core';
import { Test } from '@nestjs/testing';
import { GitLabMcpModule, invocationOf, ProtectActions } from 'nestjs-gitlab-mcp';
import { callAction } from 'nestjs-gitlab-mcp/testing';
import { useGitLab } from '../support/server.js';

const gitlab = useGitLab();

/** As in Nest's guide: it reads only the handler's metadata. */
@Injectable()
class RolesGuard {
  constructor(private readonly reflector: Reflector) {}

  canActivate(context) {
    const roles = this.reflector.get('roles', context.getHandler());
    return !roles || roles.includes(context.switchToHttp().getRequest().user.role);
  }
}

@ProtectActions('tag.create', 'repository.file_get', 'issue.*')
@ProtectActions(({ kind }) => kind === 'destructive')
@SetMetadata('roles', ['admin'])
class AdminsOnly {}

@ProtectActions('*')
@UseGuards({ canActivate: (context) => invocationOf(context).input.project_id !== 'platform/secret' })
class NotTheSecretProject {}

const compile = (providers, options = {}) =>
  Test.createTestingModule({
    imports: [GitLabMcpModule.forRoot({ gitlabUrl: gitlab.url, logLevel: 'error', ...options })],
    providers: [{ provide: APP_GUARD, useClass: RolesGuard }, ...providers],
  }).compile();

let app;
beforeAll(async () => void (app = await (await compile([AdminsOnly, NotTheSecretProject])).init()));
afterAll(() => app.close());

const as = (role, id, params, on = app) =>
  callAction(on, id, { project_id: 'demo/app', ...params }, { token: gitlab.token, request: { user: { role } } });

it.each([
  ['by id', 'tag.create', { tag_name: 'v9', ref: 'main' }],
  ['by domain', 'issue.list', {}],
  ['by a test', 'branch.delete', { branch_name: 'develop' }],
  ['under an alias', 'issue.close', { issue_iid: 1 }],
  ['under another name for it', 'repository.file_raw', { file_path: 'README.md' }],
  ['when a parameter has another action do its work', 'release.create', { tag_name: 'v9', ref: 'main' }],
  ['as a step, before the workflow starts', 'release.publish', { tag_name: 'v9', ref: 'main', directory_path: '/a' }],
  ['at the end of a wizard, before any question', 'interactive.issue_create', {}],
])('keeps a viewer from a built-in action %s', async (_how, id, params) => {
  expect(await as('viewer', id, params)).toEqual({ isError: true, text: 'Forbidden resource', frames: [] });
  expect(gitlab.requests).toEqual([]);
});

it("keeps a viewer from a protected action's work in a draft's quick action", async () => {
  gitlab.on('GET', '*/draft_notes/5', { json: { id: 5, note: 'Good.\n/tag v9' } });
  expect((await as('viewer', 'mr_review.draft_note_publish', { merge_request_iid: 1, note_id: 5 })).text).toBe(
    'Forbidden resource',
  );
});

it('lets an admin run it, and a viewer the others', async () => {
  expect((await as('admin', 'tag.create', { tag_name: 'v9', ref: 'main' })).data.name).toBe('v9');
  expect((await as('viewer', 'release.create', { tag_name: 'v9' })).data.tag_name).toBe('v9');
});

it('shows a guard the checked input', async () => {
  const project_id = `${gitlab.url}/platform/secret.git`;
  expect((await as('admin', 'branch.list', { project_id })).text).toBe('Forbidden resource');
});

it('keeps a read by path or by query from what is protected, unless the protection names that read', async () => {
  const read = (on, id, params) =>
    callAction(on, id, params, { token: gitlab.token, request: { user: { role: 'admin' } } });
  const branches = { path: '/projects/demo%2Fapp/repository/branches' };
  expect((await read(app, 'api.get', branches)).text).toContain('branch.list does, which this application guards');
  expect((await read(app, 'api.query', { query: '{ echo(text: "a") }' })).text).toContain('this application guards');
  expect(gitlab.requests).toEqual([]);

  @ProtectActions('branch', 'api')
  @SetMetadata('roles', ['admin'])
  class AlsoByPath {}
  const aware = await compile([AlsoByPath]);
  expect((await read(aware, 'api.get', branches)).isError).toBe(false);
  await aware.close();
});

it('holds in safe mode, and before the application is initialised', async () => {
  const early = await compile([AdminsOnly], { safeMode: true });
  expect((await as('viewer', 'tag.create', { tag_name: 'v9', ref: 'main' }, early)).text).toBe('Forbidden resource');
});

it('stops the application at start for a misspelt name', async () => {
  @ProtectActions('tag.creat')
  class Misspelt {}
  await expect((await compile([Misspelt])).init()).rejects.toThrow(/on Misspelt.*Did you mean "tag.create"/);
});

it('stops the application at start where no guard would read the metadata', async () => {
  const imports = [GitLabMcpModule.forRoot({ gitlabUrl: gitlab.url })];
  const module = await Test.createTestingModule({ imports, providers: [AdminsOnly] }).compile();
  await expect(module.init()).rejects.toThrow('@ProtectActions on AdminsOnly has no guard');
});

describe('holds', () => {
  @ProtectActions('tag')
  class Never {
    canActivate = () => false;
  }
  @ProtectActions('tag')
  @SetMetadata('roles', ['admin'])
  class ForEachRequest {}

  it.each([
    ['on a guard itself', Never],
    ['on a request-scoped factory', { provide: ForEachRequest, scope: Scope.REQUEST, useFactory: () => ({}) }],
  ])('%s', async (_where, provider) => {
    expect((await as('viewer', 'tag.list', {}, await compile([provider]))).text).toBe('Forbidden resource');
  });

  it('beside a second mount that has no GitLab', async () => {
    const mounts = [
      GitLabMcpModule.forRoot({ gitlabUrl: false, path: 'own' }),
      GitLabMcpModule.forRoot({ gitlabUrl: gitlab.url, logLevel: 'error' }),
    ];
    const both = await (await Test.createTestingModule({ imports: mounts, providers: [Never] }).compile()).init();
    expect((await as('viewer', 'tag.list', {}, both)).text).toBe('Forbidden resource');
    await both.close();
  });
});
