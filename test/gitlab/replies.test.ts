import { text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import nock from 'nock';
import { path } from '../../src/core/gitlab/path.js';
import { adapterFor, failureOf, TOKEN } from './setup.js';

const GITLAB = 'http://127.0.0.1:4801';
const STORAGE = 'http://127.0.0.1:4802';
const api = () => nock(`${GITLAB}/api/v4`);
const WRITES = ['POST', 'PUT', 'PATCH', 'DELETE'];

beforeAll(() => nock.disableNetConnect());
afterEach(() => nock.cleanAll());
afterAll(() => nock.restore());

describe('a request', () => {
  it('keeps the sub-path, and sends the token as Bearer', async () => {
    nock(GITLAB, { reqheaders: { authorization: `Bearer ${TOKEN}` }, badheaders: ['private-token', 'sec-fetch-mode'] })
      .get('/gitlab/api/v4/projects/team%2Fapp')
      .reply(200, { name: 'é🦊\u2028' }, { 'X-Total': '1' });
    const reply = await adapterFor(`${GITLAB}/gitlab`).request({ path: path`/projects/${'team/app'}` });
    expect(reply).toMatchObject({ status: 200, headers: { 'x-total': '1' }, body: { name: 'é🦊\u2028' } });
  });

  it('writes the query as Rails reads it', async () => {
    api()
      .get('/user')
      .query(true)
      .reply(200, (uri) => [...new URL(uri, GITLAB).searchParams]);
    const query = { iids: [1, 2], not: { labels: 'a+b&c' }, absent: undefined, draft: false };
    expect((await adapterFor(GITLAB).request({ query })).body).toEqual([
      ['iids[]', '1'],
      ['iids[]', '2'],
      ['not[labels]', 'a+b&c'],
      ['draft', 'false'],
    ]);
  });

  it.each(WRITES)('sends the JSON of a %s', async (method) => {
    const json = { title: 'é', position: { line: 1 } };
    api().matchHeader('content-type', 'application/json').intercept('/user', method, json).reply(201, { id: 1 });
    expect((await adapterFor(GITLAB).request({ method, json })).body).toEqual({ id: 1 });
  });

  it.each([202, 204, 304])('takes an empty %i as a success', async (status) => {
    api().post('/user').reply(status);
    expect(await adapterFor(GITLAB).request({ method: 'POST' })).toMatchObject({ status, body: undefined });
  });

  it('refuses a token with a line break without repeating it', async () => {
    const { message } = await failureOf(adapterFor(GITLAB, {}, 'glpat-a\nb').request());
    expect(message).toBe('The GitLab token holds a line break or another stray character. Copy it again.');
  });
});

describe('an error', () => {
  it.each([
    ['GET', 404, { message: '404 Project Not Found' }, /^GitLab answered 404: Project Not Found\. .*no access/],
    [
      'POST',
      400,
      { message: { name: ['is taken', 'is long'], path: ['is bad'] } },
      /name is taken, is long; path is bad/,
    ],
    ['POST', 400, { message: { base: ['No stages'], a: { b: ['is deep'] } } }, /400: No stages; a b is deep\./],
    ['POST', 409, { message: ['Another open merge request exists: !1'] }, /409: Another open merge request exists: !1/],
    ['POST', 400, { message: { error: 'Spam' } }, /400: Spam\./],
    ['POST', 400, { message: { name: ['is too long (maximum is 400 characters)'] } }, /maximum is 400 characters/],
    ['POST', 400, { error: 'title is missing' }, /400: title is missing\./],
    [
      'GET',
      401,
      { error: 'invalid_token', error_description: 'Token is expired.' },
      /Token is expired\. .*Check the token/,
    ],
    ['POST', 403, { error: 'insufficient_scope', scope: 'api' }, /Use a token with the scope api/],
    ['POST', 403, { error: 'insufficient_granular_scope' }, /Use a token with the scope/],
    ['HEAD', 405, {}, /moved or renamed/],
    ['PUT', 405, { message: '405 Method Not Allowed' }, /moved or renamed/],
    [
      'GET',
      403,
      '<!DOCTYPE html><title>Just a moment</title>',
      /^GitLab answered 403 with an HTML page\. [^<]*gateway[^<]*$/,
    ],
    ['PUT', 413, '<html>nginx</html>', /413 with an HTML page\. That is more than/],
    ['GET', 418, '', /^GitLab answered 418\.$/],
    ['GET', 200, '\n<html>Sign in</html>', /^GitLab answered 200 with an HTML page, not JSON\. Check GITLAB_URL[^<]*$/],
    ['POST', 201, '{"id":', /something other than JSON.*may have succeeded/],
    ['GET', 200, '['.repeat(50_000) + ']'.repeat(50_000), /nested more than 64 deep/],
    ['GET', 400, `{"message":${'['.repeat(20_000)}${']'.repeat(20_000)}}`, /^GitLab answered 400\. Correct/],
  ])('%#: %s answered %i is worded, and not repeated', async (method, status, body, wording) => {
    api().intercept('/user', method).reply(status, body);
    const { request, clock } = adapterFor(GITLAB);
    const error = await failureOf(request({ method }));
    expect(error).toMatchObject({ kind: 'gitlab', message: expect.stringMatching(wording), fault: { status } });
    expect(clock.pauses).toEqual([]);
  });

  it('is short, and holds neither the token nor a signed URL', async () => {
    const message = `${TOKEN} at https://me:pw@store.example/f?X-Amz-Signature=abc ${'x'.repeat(5000)}`;
    api().get('/user').reply(400, { message });
    const error = await failureOf(adapterFor(GITLAB).request());
    expect(error.message).toContain('[token] at https://store.example/f xxx');
    expect(error.message.length).toBeLessThan(500);
  });

  it('stops reading JSON at 32 MiB', async () => {
    api()
      .get('/user')
      .reply(200, Buffer.alloc(32 * 2 ** 20 + 1, ' '));
    expect((await failureOf(adapterFor(GITLAB).request())).message).toContain('limit of 32 MiB');
  });
});

describe('gzip', () => {
  const GZIP = { 'Content-Encoding': 'gzip' };
  const gzipped = (value) => gzipSync(JSON.stringify(value));

  it.each([10, 2 ** 19, 3 * 2 ** 20])('is asked for, and a text of %i characters arrives whole', async (length) => {
    const body = { text: 'é'.repeat(length) };
    api().matchHeader('accept-encoding', 'gzip').get('/user').reply(200, gzipped(body), GZIP);
    expect((await adapterFor(GITLAB).request()).body).toEqual(body);
  });

  it('is not asked for in a download, whose bytes are counted', async () => {
    api().matchHeader('accept-encoding', 'identity').get('/user').reply(200, 'file');
    expect(await text((await adapterFor(GITLAB).open()).body)).toBe('file');
  });

  it('may not inflate past the limit for JSON', async () => {
    const small = gzipSync(Buffer.alloc(32 * 2 ** 20 + 1, ' '));
    api().get('/user').reply(200, small, GZIP);
    expect((await failureOf(adapterFor(GITLAB).request())).message).toContain('limit of 32 MiB');
  });

  it("is read in a refusal, up to a refusal's limit", async () => {
    api()
      .get('/user')
      .reply(400, gzipped({ message: 'name is taken' }), GZIP);
    expect((await failureOf(adapterFor(GITLAB).request())).message).toContain('name is taken');
    api()
      .get('/user')
      .reply(400, gzipped({ message: 'long '.repeat(20_000) }), GZIP);
    const { message, fault } = await failureOf(adapterFor(GITLAB).request());
    expect([fault.status, message.includes('long')]).toEqual([400, false]);
  });

  it('may label a reply that has no body', async () => {
    api().delete('/user').reply(204, '', GZIP);
    expect(await adapterFor(GITLAB).request({ method: 'DELETE' })).toMatchObject({ status: 204, body: undefined });
  });

  it('that is damaged has a read repeated, and never a write', async () => {
    const cut = gzipped({ id: 1 }).subarray(0, -6);
    api()
      .get('/user')
      .reply(200, cut, GZIP)
      .get('/user')
      .reply(200, gzipped({ id: 1 }), GZIP);
    expect((await adapterFor(GITLAB).request()).body).toEqual({ id: 1 });
    api().post('/user').twice().reply(201, cut, GZIP);
    expect((await failureOf(adapterFor(GITLAB).request({ method: 'POST' }))).message).toContain('damaged gzip');
    expect(nock.pendingMocks()).toHaveLength(1);
  });
});

describe('retries', () => {
  it.each([500, 502, 503, 504, 429])(
    'a read that gets %i is tried four times, further and further apart',
    async (status) => {
      const scope = api().get('/user').times(4).reply(status);
      const { request, clock } = adapterFor(GITLAB);
      expect((await failureOf(request())).fault).toMatchObject({ status, transient: true });
      expect([scope.isDone(), clock.pauses]).toEqual([true, [200, 400, 800]]);
    },
  );

  it.each(WRITES)('a %s that gets 502 is never sent again', async (method) => {
    api().intercept('/user', method).reply(502);
    const again = api().intercept('/user', method).reply(200, {});
    expect((await failureOf(adapterFor(GITLAB).request({ method }))).message).toContain('may have succeeded');
    expect(again.isDone()).toBe(false);
  });

  const date = 'Mon, 01 Jan 2024 00:00:00 GMT';
  it.each([
    ['GET', { 'Retry-After': '3' }, 3000],
    ['POST', { 'Retry-After': '3' }, 3000],
    ['GET', { 'Retry-After': 'Mon, 01 Jan 2024 00:00:05 GMT', Date: date }, 5000],
    ['GET', { 'RateLimit-Reset': String(Date.parse(date) / 1000 + 7), Date: date }, 7000],
    ['GET', { 'Retry-After': 'soon' }, 200],
  ])('a %s waits out a 429 with %j', async (method, headers, pause) => {
    api()
      .intercept('/user', method)
      .reply(429, 'Retry later', headers)
      .intercept('/user', method)
      .reply(200, { id: 1 });
    const { request, clock } = adapterFor(GITLAB);
    expect([(await request({ method })).body, clock.pauses]).toEqual([{ id: 1 }, [pause]]);
  });

  it('a long Retry-After is passed on, not waited for', async () => {
    api().get('/user').reply(429, 'Retry later', { 'Retry-After': '600' });
    expect((await failureOf(adapterFor(GITLAB).request())).message).toMatch(/rate limit\. Try again in 600 s/);
  });

  it('a Retry-After of 0 is not passed on as a minute', async () => {
    api().get('/user').times(4).reply(429, 'Retry later', { 'Retry-After': '0' });
    expect((await failureOf(adapterFor(GITLAB).request())).message).toMatch(/rate limit\. Try again in 1 s/);
  });

  it('a poll gets one attempt, and what it needs to plan the next', async () => {
    api().get('/user').reply(429, '', { 'Retry-After': '2' });
    const { fault } = await failureOf(adapterFor(GITLAB).request({ retry: false }));
    expect(fault).toEqual({ status: 429, transient: true, retryAfterMs: 2000 });
  });

  it('a host name that does not resolve is not tried again', async () => {
    api()
      .get('/user')
      .replyWithError(Object.assign(new Error('getaddrinfo'), { code: 'ENOTFOUND' }));
    expect(await failureOf(adapterFor(GITLAB).request())).toMatchObject({
      kind: 'unreachable',
      message: expect.stringMatching(/does not resolve.*GITLAB_URL/),
      fault: { transient: false },
    });
  });
});

describe('redirects', () => {
  it.each([GITLAB, STORAGE])('a moved project, named under %s, is read from the configured base', async (origin) => {
    api()
      .matchHeader('authorization', `Bearer ${TOKEN}`)
      .get('/projects/old')
      .reply(301, '', { Location: `${origin}/api/v4/projects/7?page=2` })
      .get('/projects/7?page=2')
      .reply(200, { id: 7 });
    expect((await adapterFor(GITLAB).request({ path: path`/projects/old` })).body).toEqual({ id: 7 });
  });

  it('a download leaves the token behind, even if it is led back', async () => {
    api()
      .get('/user')
      .reply(302, '', { Location: `${STORAGE}/file?sig=a%2Bb` });
    const anonymous = { badheaders: ['authorization'] };
    nock(STORAGE, anonymous)
      .get('/file?sig=a%2Bb')
      .reply(307, '', { Location: `${GITLAB}/back` });
    nock(GITLAB, anonymous).get('/back').reply(200, 'bytes');
    expect(await text((await adapterFor(GITLAB).open()).body)).toBe('bytes');
  });

  it("storage's refusal shows neither its URL nor its body", async () => {
    api()
      .get('/user')
      .reply(302, '', { Location: `${STORAGE}/file?sig=secret` });
    nock(STORAGE).get('/file').query(true).reply(403, 'sig secret has expired');
    const { message } = await failureOf(adapterFor(GITLAB).open());
    expect(message).toContain(`file storage at ${STORAGE} answered 403`);
    expect(message).not.toContain('secret');
  });

  it.each([
    ['GET', `${STORAGE}/api/v4/user?state=secret`, `redirect to ${STORAGE}, which was not followed`],
    ['POST', `${GITLAB}/api/v4/elsewhere`, 'not followed'],
    ['GET', 'file:///tmp/a', 'unusable redirect'],
    ['GET', '/api/v4/user', 'after 5 redirects'],
  ])('a %s redirected to %s is an error', async (method, location, wording) => {
    api().intercept('/user', method).times(6).reply(307, '', { Location: location });
    expect((await failureOf(adapterFor(GITLAB).request({ method }))).message).toContain(wording);
  });

  it('a download takes an HTML attachment, but not a sign-in page', async () => {
    const html = { 'Content-Type': 'text/html' };
    api()
      .get('/user')
      .reply(200, '<p>', { ...html, 'Content-Disposition': 'attachment' })
      .get('/user')
      .reply(200, '<p>', html);
    const { open } = adapterFor(GITLAB);
    expect(await text((await open()).body)).toBe('<p>');
    expect((await failureOf(open())).message).toContain('HTML page in place of the content');
  });
});
