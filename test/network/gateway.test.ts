import http from 'node:http';
import { text } from 'node:stream/consumers';
import { resolveConfig } from '../../src/config/config.js';
import { adapterFor, failureOf } from '../gitlab/setup.js';
import { doctor } from '../support/doctor.js';
import { useGitLab } from '../support/server.js';
import { listen, passOn } from './setup.js';

const gitlab = useGitLab();
const extraHeaders = { 'x-gateway': 'hunter2' };
const matching = expect.stringMatching;

describe('extra headers', () => {
  it.each([
    'X-Gateway: a:b\r\n\r\nCookie: c=1; d=2\n',
    '{"X-Gateway": "a:b", "Cookie": "c=1; d=2"}',
    { 'X-Gateway': 'a:b', cookie: 'c=1; d=2' },
  ])('are read from %j', (given) => {
    expect(resolveConfig({ extraHeaders: given }).extraHeaders).toEqual({ 'x-gateway': 'a:b', cookie: 'c=1; d=2' });
  });

  it.each([
    'hunter2',
    'A=hunter2',
    '{"A": hunter2}',
    '{"A": "hunter2\\r\\nB: c"}',
    'A: hunter2\na: b',
    'Host: hunter2',
    'Private-Token: hunter2',
    'Authorization: Basic hunter2',
    new Map([['A', 'hunter2']]),
  ])('are refused as %j, without being repeated', (given: any) => {
    expect(() => resolveConfig({ extraHeaders: given })).toThrow(/^extraHeaders (?!.*hunter2)/);
  });

  it("follow a redirect within GitLab's origin, and no hop after one that leaves it", async () => {
    const seen: unknown[] = [];
    const hop = (next: (url: string) => string | undefined) =>
      listen(
        http.createServer(({ url, headers }, response) => {
          seen.push([url, headers['x-gateway'], headers['private-token']]);
          const location = next(url);
          response.writeHead(location ? 302 : 200, location && { location }).end('content');
        }),
      );
    const storage = await hop((url) => ({ '/first': '/second' })[url]);
    const own = await hop((url) => (url === '/moved' ? `http://${storage}/first` : '/moved'));
    const { open, request } = adapterFor(`http://${own}`, { extraHeaders, tokenHeader: 'private-token' }, 'token');
    expect(await text((await open()).body)).toBe('content');
    const atHome = [
      ['/api/v4/user', 'hunter2', 'token'],
      ['/moved', 'hunter2', 'token'],
    ];
    expect(seen.splice(0)).toEqual([...atHome, ['/first', undefined, undefined], ['/second', undefined, undefined]]);
    expect((await failureOf(request())).message).toContain('was not followed');
    expect(seen).toEqual(atHome);
  });

  it('are taken out of an error that repeats them', async () => {
    gitlab.on('GET', '/user', { status: 403, json: { message: 'The session hunter2 is over' } });
    const { request } = adapterFor(gitlab.url, { extraHeaders: { cookie: 'a=1; sso=hunter2' } });
    expect((await failureOf(request())).message).toContain('The session [header] is over');
  });

  it.each([
    ['a redirect', (response) => response.writeHead(302, { location: 'http://127.0.0.1:1/sso' }).end()],
    ['a 401', (response) => response.writeHead(401).end('Unauthorized')],
  ])('doctor finds a gateway that refuses with %s, and sends it no token', async (_name, refuse) => {
    const refused: unknown[] = [];
    const gateway = http.createServer((request, response) => {
      if (request.headers['x-gateway'] === 'hunter2') return passOn(gitlab.url, request, response);
      refused.push(request.headers.authorization);
      refuse(response);
    });
    const env = { GITLAB_URL: `http://${await listen(gateway)}`, GITLAB_TOKEN: gitlab.token };
    const [none, wrong, right] = await Promise.all(
      ['', 'X-Gateway: hunter22', 'X-Gateway: hunter2'].map((value) =>
        doctor({ ...env, GITLAB_MCP_EXTRA_HEADERS: value }),
      ),
    );
    expect(none).toMatchObject({
      code: 1,
      url: matching(/^FAIL .*(sign-in gateway|not as GitLab does)/),
      headers: matching(/^warn .*GITLAB_MCP_EXTRA_HEADERS/),
    });
    expect(wrong).toMatchObject({ code: 1, headers: matching(/^FAIL .*though x-gateway went along/) });
    expect(right).toMatchObject({ code: 0, headers: 'ok GitLab answers with x-gateway sent.' });
    expect(refused).toEqual([undefined, undefined]);
  });
});

describe('an instance that takes only PRIVATE-TOKEN', () => {
  it('is named by doctor, and works with the option, beside a gateway password', async () => {
    const passwords = new Set();
    const gateway = http.createServer((request, response) => {
      const { authorization, ...headers } = request.headers;
      if (headers['private-token']) passwords.add(authorization);
      passOn(gitlab.url, request, response, headers);
    });
    const env = { GITLAB_URL: `http://${await listen(gateway)}`, GITLAB_TOKEN: gitlab.token };
    expect(await doctor(env)).toMatchObject({ code: 1, token: matching(/^FAIL .*--token-header=private-token/) });
    passwords.clear();
    expect(
      await doctor({ ...env, GITLAB_MCP_EXTRA_HEADERS: 'Authorization: Basic hunter2' }, [
        '--token-header=PRIVATE-TOKEN',
      ]),
    ).toMatchObject({ code: 0, token: 'ok Signed in as @demo.' });
    expect([...passwords]).toEqual(['Basic hunter2']);
  });

  it('cannot be used with OAuth', () => {
    expect(() => resolveConfig({ tokenHeader: 'private-token', authMode: 'oauth' })).toThrow('only in Authorization');
  });
});
