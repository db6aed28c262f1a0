// What a Nest team relies on, on each platform, over HTTP and through callAction.
import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { after, before, beforeEach, describe, it } from 'node:test';
import type { INestApplication } from '@nestjs/common';
import { type AbstractHttpAdapter, NestFactory } from '@nestjs/core';
import { JwtService } from '@nestjs/jwt';
import { ExpressAdapter } from '@nestjs/platform-express';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import { DocumentBuilder, SwaggerModule } from '@nestjs/swagger';
import { callAction, type TestCallResult } from 'nestjs-gitlab-mcp/testing';
import { Logger } from 'nestjs-pino';
import { AppModule, logLines } from '../app.module';
import { TimingInterceptor } from '../enhancers';
import { ShopActions } from '../shop.actions';
import { callOverHttp, post } from './client';

const ORDER = { customer: '3b241101-e2bb-4255-8caf-4136c566a962', note: 'soon', lines: [{ sku: 'tea', count: 2 }] };

let gitlab: any;
let app: INestApplication;
let url: string;

const bearer = (role: string) => `Bearer ${app.get(JwtService).sign({ sub: `some-${role}`, role })}`;
const writes = (): string[] =>
  gitlab.requests.filter(({ method }: any) => method !== 'GET').map(({ path }: any) => path);
const audited = (action: string) => logLines.filter((line) => line.msg === 'audit' && line.action === action);

function assertRefused({ isError, text }: TestCallResult, reason: RegExp): void {
  assert.match(text, reason);
  assert.ok(isError);
}

type Send = (authorization: string, action: string, params: any, answers: any) => Promise<TestCallResult>;

const WAYS: Record<string, Send> = {
  'over HTTP': (...call) => callOverHttp(url, ...call),
  'through callAction': (authorization, action, params, answers) =>
    callAction(app, action, params, { request: { headers: { authorization } }, token: gitlab.token, answers }),
};

for (const Adapter of [ExpressAdapter, FastifyAdapter]) describe(Adapter.name, () => checkPlatform(new Adapter()));

function checkPlatform(adapter: AbstractHttpAdapter): void {
  before(async () => {
    gitlab = await (await import(process.env.STAND_IN!)).startStandIn();
    Object.assign(process.env, { GITLAB_URL: gitlab.url, GITLAB_TOKEN: gitlab.token });
    app = await NestFactory.create(AppModule, adapter, { bufferLogs: true, abortOnError: false });
    app.useLogger(app.get(Logger));
    await app.listen(0, '127.0.0.1');
    url = `${await app.getUrl()}/mcp`;
  });
  after(() => Promise.all([app?.close(), gitlab.close()]));

  it('wants a JWT at the route, and in callAction', async () => {
    await assert.rejects(post(url, 'Bearer forged', 'tools/list'), /401 .*Sign in first/);
    assertRefused(await WAYS['through callAction']('Bearer forged', 'shop.stock', {}, {}), /Sign in first/);
  });

  it("shows Swagger only the application's own route", () => {
    assert.deepEqual(Object.keys(SwaggerModule.createDocument(app, new DocumentBuilder().build()).paths), ['/']);
  });

  it("puts a DTO's decorators in its schema", async () => {
    const [{ result }] = await post(url, bearer('viewer'), 'tools/list');
    const { customer, note, lines } = result.tools.find(({ name }: any) => name === 'shop_order').inputSchema
      .properties;
    assert.match(customer.description, /Who orders/);
    assert.equal(customer.format, 'uuid');
    assert.equal(note.maxLength, 8);
    assert.equal(lines.type, 'array');
    assert.equal(lines.items.properties.sku.pattern, '^[a-z]+$');
    assert.equal(lines.items.properties.count.type, 'integer');
  });

  for (const [way, send] of Object.entries(WAYS)) describe(way, () => checkCalls(send));
}

function checkCalls(send: Send): void {
  const as = (role: string, action: string, params = {}, answers = {}) => send(bearer(role), action, params, answers);

  beforeEach(() => {
    gitlab.reset();
    logLines.length = 0;
  });

  it('refuses a viewer an action with @Roles, on its method or its class', async () => {
    const { purges } = app.get(ShopActions);
    assertRefused(await as('viewer', 'shop.purge'), /Forbidden/);
    assert.deepEqual((await as('admin', 'shop.purge')).data, { purges: purges + 1 });
    assertRefused(await as('viewer', 'shop.takings'), /Forbidden/);
    assert.deepEqual((await as('admin', 'shop.takings')).data, { takings: 12 });
  });

  it('refuses a viewer a wizard with @Roles', async () => {
    assertRefused(await as('viewer', 'interactive.restock', {}, { sku: 'tea', confirmed: true }), /Forbidden/);
  });

  it('refuses a viewer a protected built-in action, also at the end of a wizard', async () => {
    const issue = { project_id: 'demo/app', title: 'A' };
    assertRefused(await as('viewer', 'issue.create', issue), /Forbidden/);
    const answers = { title: 'A', labels: 'bug', confirmed: true };
    assertRefused(await as('viewer', 'interactive.issue_create', { project_id: 'demo/app' }, answers), /Forbidden/);
    assert.deepEqual(writes(), []);
    assert.equal((await as('admin', 'issue.create', issue)).data?.title, 'A');
  });

  it("runs a method's own guard, pipe and interceptor", async () => {
    assertRefused(await as('admin', 'shop.reprice'), /The shop is frozen/);
    assert.deepEqual((await as('viewer', 'shop.label', { sku: 'tea' })).data, { sku: 'TEA', by: 'some-viewer' });
  });

  it('hides @Exclude fields', async () => {
    const { data, text } = await as('viewer', 'shop.customer');
    assert.deepEqual(data, { name: 'Acme' });
    assert.doesNotMatch(text, /731/);
  });

  it("gives an Observable's last value", async () => {
    assert.deepEqual((await as('viewer', 'shop.stock')).data, { left: 1 });
  });

  it("lets a hook veto a review's approval, and audits each step", async () => {
    const review = { project_id: 'platform/tools/cli', merge_request_iid: 1, summary: 'Good', approve: true };
    const head_sha = gitlab.state.projects[1].mergeRequests[0].sha;
    const comments = [{ file: 'src/retry.ts', line: 7, body: 'Why?' }];
    const { text } = await as('admin', 'mr_review.submit', { ...review, head_sha, comments });
    assert.match(text, /No merge_request\.approve/);
    assert.doesNotMatch(writes().join('\n'), /approve$/m);
    const steps = logLines.filter(({ via }) => via === 'mr_review.submit');
    assert.equal(steps.filter(({ outcome }) => outcome === 'ok').length, writes().length);
    assert.equal(audited('merge_request.approve')[0]?.outcome, 'refused');
  });

  it("lets a hook veto a release's tag, and audits the step", async () => {
    mkdirSync('assets', { recursive: true });
    writeFileSync('assets/app.txt', 'hello');
    const release = { project_id: 'demo/app', tag_name: 'v2.0.0', ref: 'main', directory_path: resolve('assets') };
    assertRefused(await as('admin', 'release.publish', release), /No tag\.create/);
    assert.doesNotMatch(writes().join('\n'), /(tags|releases)$/m);
    const [{ via, outcome }] = audited('tag.create');
    assert.deepEqual([via, outcome], ['release.publish', 'refused']);
  });

  it('checks a DTO, and makes its nested instances', async () => {
    assert.deepEqual((await as('viewer', 'shop.order', ORDER)).data, { lines: 1 });
    assertRefused(await as('viewer', 'shop.order', { ...ORDER, customer: '7' }), /customer/);
    assertRefused(await as('viewer', 'shop.order', { ...ORDER, note: 'much too long' }), /note/);
    assertRefused(await as('viewer', 'shop.order', { ...ORDER, lines: [{ sku: 'T3A', count: 1 }] }), /sku/);
  });

  it("gives pino an audit line's fields as fields", async () => {
    await as('admin', 'shop.purge');
    const lines = audited('shop.purge').map(({ kind, outcome, duration_ms }) => [kind, outcome, typeof duration_ms]);
    assert.deepEqual(lines, [['write', 'ok', 'number']]);
  });

  it('shows a timing interceptor the real time', async () => {
    const { timings } = app.get(TimingInterceptor);
    timings.length = 0;
    await as('viewer', 'shop.slow');
    assert.ok(timings.length > 0);
    for (const ms of await Promise.all(timings)) assert.ok(ms >= 50, `The action took 60 ms, and was timed at ${ms}.`);
  });

  it("lets a global filter word an error, and a method's filter before it", async () => {
    assertRefused(await as('viewer', 'shop.reserve'), /"code": ?"out_of_stock",\s*"sku": ?"tea"/);
    assertRefused(await as('viewer', 'shop.backorder'), /"code": ?"backordered"/);
  });

  it("shows the progress of a wizard's last action", async () => {
    const { data, frames } = await as('admin', 'interactive.restock', {}, { sku: 'tea', confirmed: true });
    assert.deepEqual(data, { sku: 'tea' });
    assert.match(frames.map(({ message }) => message).join(), /Restocking,.*Shelved box 1.*Shelved box 2.*,Restocked$/);
  });

  it("keeps a built-in wizard's frames", async () => {
    const answers = { title: 'A', labels: 'bug', confirmed: true };
    const { frames } = await as('admin', 'interactive.issue_create', { project_id: 'demo/app' }, answers);
    assert.deepEqual(
      frames.map(({ progress, total, message }) => `${progress}/${total} ${message}`),
      [
        '0/4 Collecting issue details...',
        '1/4 Collecting optional fields...',
        '2/4 Confirming issue creation...',
        '3/4 Creating issue...',
        '4/4 Issue created',
      ],
    );
  });
}
