// format-1.json is all that one sign-in left in the store. It is frozen: every later version must go on from it.
import { readFileSync } from 'node:fs';
import { jest } from '@jest/globals';
import { GitLab } from 'nestjs-gitlab-mcp';
import { SystemClock } from '../../src/adapters/clock/system-clock.js';
import { HttpGitLab } from '../../src/adapters/gitlab/http-gitlab.js';
import { useGitLab } from '../support/server.js';
import { newClient } from '../support/sign-in.js';
import { call, HOUR, pairsAt, startBroker, statusOf } from './setup.js';

const sample = JSON.parse(readFileSync('test/sign-in/format-1.json', 'utf8'));
const gitlab = useGitLab();
let broker: Awaited<ReturnType<typeof startBroker>>;

async function restore(changes = {}, rewrite = (value: string) => value) {
  jest.spyOn(Date, 'now').mockReturnValue(sample.storedAt);
  const providers = [{ provide: GitLab, useValue: new HttpGitLab({ gitlabUrl: gitlab.url }, new SystemClock()) }];
  broker = await startBroker(gitlab, { ...sample.options, providers, ...changes });
  for (const [key, value] of Object.entries<string>(sample.records))
    await broker.store.set(key, rewrite(value), Infinity);
  gitlab.state.tokens.push({ ...sample.atGitLab });
  const { client_id, client_secret } = sample.client;
  const setup = { clientId: client_id, credentials: () => ({ client_secret }), via: () => broker.origin };
  const client = await newClient(sample.options.publicUrl, setup);
  return Object.assign(client, { url: broker.url, token: sample.tokens.access_token, tokens: sample.tokens });
}

afterEach(async () => {
  jest.restoreAllMocks();
  await broker.app.close();
});

it('calls, refreshes on both sides and revokes with a sign-in of format 1', async () => {
  const client = await restore();
  expect((await call(client)).structuredContent.username).toBe('demo');
  broker.clock.ahead += 3 * HOUR;
  expect((await client.refresh()).body.scope).toBe('api');
  expect((await call(client)).structuredContent.username).toBe('demo');
  expect(pairsAt(gitlab)[0].token).not.toBe(sample.atGitLab.token);
  await client.revoke(client.token);
  expect(pairsAt(gitlab)).toEqual([]);
});

it.each([
  { oauthEncryptionKey: 'another key of thirty-two characters' },
  { gitlabUrl: 'https://other.example.com' },
  // CVE-2025-69196
  { publicUrl: 'https://mcp.example.com/other' },
])('does not take it for its own with %j', async (changes) => {
  expect(await statusOf(await restore(changes))).toBe(401);
});

it('signs nobody out for a format that it does not know', async () => {
  const client = await restore({}, (value) => value.replace(/^1/, '2'));
  expect([await statusOf(client), (await client.refresh()).status]).toEqual([503, 503]);
});

it('takes no record that was moved to another key', async () => {
  const values = Object.values<string>(sample.records);
  expect(await statusOf(await restore({}, (value) => values.at(values.indexOf(value) - 1)!))).toBe(401);
});
