// How long a check is trusted, on a clock that the test moves.
import { HttpGitLab } from '../../src/adapters/gitlab/http-gitlab.js';
import { OAuthAuthenticator } from '../../src/adapters/auth/oauth-authenticator.js';
import { ProtectedResource } from '../../src/adapters/auth/protected-resource.js';
import { SystemClock } from '../../src/adapters/clock/system-clock.js';
import { resolveConfig } from '../../src/config/config.js';
import { useGitLab } from '../support/server.js';

const gitlab = useGitLab({ basePath: '/gitlab' });
const INFO = '/oauth/token/info';

const configWith = (options = {}) =>
  resolveConfig({
    http: true,
    gitlabUrl: gitlab.url,
    authMode: 'oauth',
    oauthClientUid: 'other,stand-in-app',
    publicUrl: 'https://mcp.example.com',
    ...options,
  });

function setUp(facts = {}) {
  gitlab.state.tokens.push({
    id: 9,
    token: 'mine',
    user_id: 2,
    scopes: ['api'],
    application: 'stand-in-app',
    ...facts,
  });
  const clock = {
    time: 0,
    expire: () => {},
    now: () => clock.time,
    after: (_ms, callback) => ((clock.expire = callback), () => {}),
  };
  const config = configWith({ oauthCacheTtl: '10m' });
  const ports = { gitlab: new HttpGitLab(config, new SystemClock()), clock, log: { write() {} } };
  const authenticator = new OAuthAuthenticator(ProtectedResource.of(config)!, config, ports);
  const signIn = () =>
    authenticator.authenticate({ headers: { authorization: 'Bearer mine' } } as any).catch(({ status }) => status);
  return { clock, signIn };
}

it.each([
  ['a token that outlives --oauth-cache-ttl', { expires_in: 7200 }, 600_000],
  ['a token that never expires', {}, 600_000],
  ['a token that expires first', { expires_in: 90 }, 90_000],
  ['a refused token', { expires_in: 0 }, 30_000],
])('checks %s once, and again when its time is up', async (_case, facts, keptMs) => {
  const { clock, signIn } = setUp(facts);
  await Promise.all([signIn(), signIn()]);
  clock.time = keptMs - 1;
  await signIn();
  expect(gitlab.requests.map(({ url }) => url)).toEqual([`/gitlab${INFO}`]);
  clock.time = keptMs;
  await signIn();
  expect(gitlab.requests).toHaveLength(2);
});

it('gives up on a GitLab that does not answer, spares it for a moment, and recovers', async () => {
  const { clock, signIn } = setUp();
  const held = gitlab.hold('GET', INFO);
  const first = signIn();
  await held.arrived;
  clock.time = 5000;
  clock.expire();
  expect([await first, await signIn()]).toEqual([503, 503]);
  clock.time = 10_000;
  expect(await signIn()).toEqual({ id: 'user:2', token: 'mine', scopes: ['api'] });
});

it.each([
  ['https://mcp.example.com/', 'https://mcp.example.com/.well-known/oauth-protected-resource'],
  ['https://example.com:8443/tools/mcp/', 'https://example.com:8443/.well-known/oauth-protected-resource/tools/mcp'],
])('puts the metadata of %s at %s', (publicUrl, expected) => {
  expect(ProtectedResource.of(configWith({ publicUrl }))!.metadataUrl.href).toBe(expected);
});

it('asks only for read_api on a read-only server', () => {
  expect(ProtectedResource.of(configWith({ readOnly: true }))!.scope).toBe('read_api');
});
