// Clients whose id is the URL of a metadata document.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { useGitLab } from '../support/server.js';
import { newClient, REDIRECT, signIn } from '../support/sign-in.js';
import { useDocuments } from './documents.js';
import { useBroker } from './setup.js';

const gitlab = useGitLab();
const documents = useDocuments();
const broker = useBroker(gitlab, () => ({ caFile: documents.caFile }));

async function request(clientId: string) {
  const { browser, authorizationUrl } = await newClient(broker.url, { clientId });
  return browser.fetch(authorizationUrl);
}

describe('a private address', () => {
  // Each is a spelling of the mock's own address.
  it.each(['127.0.0.1', 'localhost', '2130706433', '0x7f.1', '[::ffff:127.0.0.1]'])(
    'such as %s is never connected to',
    async (host) => {
      const before = documents.connections;
      const { status, text } = await request(`https://${host}:${documents.port}/client.json`);
      expect([status, documents.connections]).toEqual([400, before]);
      expect(text).toContain('not a public address');
    },
  );

  it.each(['https', 'http'])("is not asked for a registered client's keys over %s either", async (scheme) => {
    const metadata = {
      token_endpoint_auth_method: 'private_key_jwt',
      jwks_uri: `${scheme}://127.0.0.1:${documents.port}/keys`,
    };
    const client = await newClient(broker.url, { metadata });
    const parts = [
      { alg: 'RS256' },
      { iss: client.id, sub: client.id, aud: broker.origin, jti: '1', exp: 2 ** 32 },
      {},
    ];
    const before = documents.connections;
    const { body } = await client.refresh('any', {
      client_assertion_type: 'urn:ietf:params:oauth:client-assertion-type:jwt-bearer',
      client_assertion: parts.map((part) => Buffer.from(JSON.stringify(part)).toString('base64url')).join('.'),
    });
    expect([body.error_description, documents.connections]).toEqual([
      expect.stringMatching(/not a public address|not on HTTPS/),
      before,
    ]);
  });
});

describe('a document', () => {
  beforeEach(() => void documents.passAsPublic(broker));

  it('has its host shown beside the name', async () => {
    const { browser, authorizationUrl } = await newClient(broker.url, { clientId: documents.publish() });
    expect((await browser.openConsent(authorizationUrl)).text).toContain(
      `comes from <b>client.test:${documents.port}</b>`,
    );
  });

  it.each([
    ["another's id", () => documents.publish({ client_id: documents.publish() }), 'does not match'],
    ['no name', () => documents.publish({ client_name: undefined }), 'client_name'],
    ['no redirect URIs', () => documents.publish({ redirect_uris: undefined }), 'redirect_uris'],
    ['other redirect URIs', () => documents.publish({ redirect_uris: [`${REDIRECT}/2`] }), 'has not registered'],
    ['an unsafe redirect URI', () => documents.publish({ redirect_uris: [REDIRECT, 'other://app'] }), 'must be https'],
    ['a secret', () => documents.publish({ client_secret: 'shared' }), 'client_secret'],
    ['no JSON', () => documents.serve((response) => response.end('<html>')), 'fetch failed'],
    ['no end', () => documents.serve((response) => response.write(' '.repeat(100_000))), 'too large'],
    [
      'a redirect',
      () => documents.serve((response) => response.writeHead(302, { location: documents.publish() }).end()),
      'answered 302',
    ],
  ])('with %s is refused', async (_case, publish, words) => {
    const { status, location, text } = await request(publish());
    expect([status, location]).toEqual([400, null]);
    expect(text).toContain(words);
  });

  it('needs a certificate for its own host', async () => {
    expect((await request(documents.publish().replace('client.test', 'other.test'))).text).toContain('altnames');
  });

  it('that is out of reach gives 503, so that its client keeps its tokens', async () => {
    const clientId = documents.serve((response) => response.writeHead(502).end());
    const reply = await (await newClient(broker.url, { clientId })).refresh('any');
    expect([reply.status, reply.body.error]).toEqual([503, 'temporarily_unavailable']);
  });

  it('is fetched only so often for one sender', async () => {
    const client = await newClient(broker.url, { clientId: `https://client.test:${documents.port}/none.json` });
    const statuses = [];
    while (statuses.length < 300 && statuses.at(-1) !== 429) statuses.push((await client.refresh('any')).status);
    expect([statuses[99], statuses.at(-1)]).toEqual([400, 429]);
  });

  it('comes through a proxy from the address that was checked', async () => {
    const asked = [];
    const proxy = createServer().on('connect', ({ url }, socket) => {
      asked.push(url);
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      socket
        .pipe(connect(documents.port, '127.0.0.1').on('error', () => {}))
        .pipe(socket)
        .on('error', () => {});
    });
    await once(proxy.listen(0, '127.0.0.1').unref(), 'listening');
    const environment = process.env;
    process.env = { HTTPS_PROXY: `http://127.0.0.1:${(proxy.address() as any).port}` };
    await signIn(broker.url, { clientId: documents.publish() }).finally(() => (process.env = environment));
    expect(asked).toEqual([`127.0.0.1:${documents.port}`]);
  });
});
