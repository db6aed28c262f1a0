// Whether a request is repeated goes by what it declares, not by its method.
import { useGitLab } from '../support/server.js';
import { adapterFor, failureOf } from './setup.js';

const gitlab = useGitLab();
const send = (given: object) =>
  failureOf(adapterFor(gitlab.url, {}, gitlab.token).request({ path: '/thing', ...given }));

test.each([
  ['POST', true, 4, /Try again later/],
  ['POST', undefined, 1, /may have succeeded/],
  ['GET', false, 1, /may have succeeded/],
  ['GET', undefined, 4, /Try again later/],
])('a %s with reads: %s that gets 503 is sent %i times', async (method, reads, times, advice) => {
  gitlab.on(method, '/thing', { status: 503, json: { message: 'Down' } });
  expect((await send({ method, reads })).message).toMatch(advice);
  expect(gitlab.requests).toHaveLength(times);
});

test('a POST that reads follows no redirect', async () => {
  gitlab.on('POST', '/thing', { status: 302, headers: { location: `${gitlab.url}/api/v4/elsewhere` } });
  expect((await send({ method: 'POST', reads: true, json: {} })).message).toMatch(/not followed/);
  expect(gitlab.requests).toHaveLength(1);
});
