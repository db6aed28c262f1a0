// Many users who register a client, sign in, call, refresh and leave, with the records in memory and then in Redis.
import type { Redis } from 'ioredis';
import { messageOf } from '../../src/core/common/errors.js';
import type { State } from '../../src/stand-in/index.js';
import { times } from '../inputs.js';
import { newClient, register, signIn } from '../sign-in.js';
import { Client, ERAS } from './client.js';
import { withShortKeepAlive } from './leftovers.js';
import { withRedis } from './redis.js';
import { inLanes, KiB, MiB, type Run } from './run.js';
import type { Rig } from './server.js';
import { type Strain, underStrain } from './strain.js';
import type { HttpWire } from './wire.js';

const USERS = 80;
const AT_ONCE = 16;
const REFRESHES = 3;
const REGISTRATIONS_FOR_AN_ADDRESS = 100;
/** Without Redis, a sign-in's records stay in the process until they expire. */
const KEPT_FOR_A_USER = 20 * KiB;

const ENDINGS = ['stays', 'revokes', 'stays', 'is revoked in GitLab', 'denies', 'revokes', 'never answers'] as const;

/** Tells the stand-in who is at the browser. */
const USER_HEADER = 'x-soak-user';

export async function signIns(run: Run): Promise<void> {
  const heapGrowthMiB = 3 + Math.ceil((USERS * KEPT_FOR_A_USER) / MiB);
  await underStrain(run, { signsIn: true, heapGrowthMiB }, (rig, wire) => users(rig, wire));
  await withRedis(run, (url, redis) =>
    underStrain(run, { signsIn: true, args: [`--redis-url=${url}`] }, (rig, wire) => users(rig, wire, redis)),
  );
}

async function users(rig: Rig, wire: HttpWire, redis?: Redis): Promise<Strain> {
  const { gitlab, url } = rig;
  const problems: string[] = [];
  gitlab.on('GET', '/oauth/authorize', async ({ headers }, usual) => {
    gitlab.requests.length = 0;
    gitlab.state.oauth.user_id = Number(headers[USER_HEADER] ?? 1);
    return withShortKeepAlive(await usual());
  });

  return {
    token: (await signIn(url, { headers: CLOSE })).token,
    async apply(share) {
      const count = Math.round(USERS * share);
      await inLanes(count, AT_ONCE, (at) => {
        const ending = ENDINGS[at % ENDINGS.length]!;
        return live(rig, wire, ending).catch((error) => problems.push(`A user who ${ending}: ${messageOf(error)}`));
      });
      if (share === 1) problems.push(...(await floodWithRegistrations(url)));
      return `${count} users, with records in ${redis ? 'Redis' : 'memory'}`;
    },
    problems: async () => [...problems, ...(redis ? await keysWithoutEnd(redis) : [])],
  };
}

/** The browsers' connections are not the wire's to close. */
const CLOSE = { connection: 'close' };

/** As a proxy would name a sender. */
const from = (serial: number): Record<string, string> => ({
  ...CLOSE,
  'x-forwarded-for': `127.1.${serial >> 8}.${serial & 255}`,
});

function expect(what: string, actual: unknown, expected: unknown): void {
  if (actual !== expected) throw new Error(`${what} was ${String(actual)}, and not ${String(expected)}`);
}

async function live({ gitlab: { state }, url }: Rig, wire: HttpWire, ending: (typeof ENDINGS)[number]): Promise<void> {
  const id = ++state.lastId;
  const username = `user-${id}`;
  state.users.push({ id, username, name: username });
  const pairs = (): State['tokens'] => state.tokens.filter(({ user_id }) => user_id === id);
  const setup = { headers: { ...from(id), [USER_HEADER]: `${id}` } };

  if (ending === 'denies' || ending === 'never answers') {
    const { browser, authorizationUrl } = await newClient(url, setup);
    const page = await browser.openConsent(authorizationUrl);
    if (ending === 'denies') await browser.answer(page, 'deny');
    return expect("The number of GitLab's tokens", pairs().length, 0);
  }

  const user = await signIn(url, setup);
  const whoAmI = async (): Promise<unknown> =>
    (await (await Client.connect(wire, user.token!, ERAS[id % 2])).call('user.current', {})).data.username;
  const callAtOnce = async (): Promise<void> => {
    for (const name of await Promise.all(times(3, whoAmI))) expect('The caller', name, username);
  };
  await callAtOnce();
  for (let round = 0; round < REFRESHES; round++) {
    // A client that sends its refresh twice gets one answer.
    const [first, second] = await Promise.all([user.refresh(), user.refresh()]);
    expect('The status of a refresh', first.status, 200);
    expect('A repeated refresh alike', second.text === first.text, true);
    if (round === 1) pairs()[0]!.expires_in = 0;
    await callAtOnce();
  }

  if (ending === 'revokes') expect('The status of the revocation', (await user.revoke(user.token!)).status, 200);
  if (ending === 'is revoked in GitLab') state.tokens.splice(state.tokens.indexOf(pairs()[0]!), 1);
  const stays = ending === 'stays';
  expect('The caller at the end', await whoAmI(), stays ? username : undefined);
  expect('The status of a last refresh', (await user.refresh()).status, stays ? 200 : 400);
  expect("The number of GitLab's tokens", pairs().length, stays ? 1 : 0);
}

async function floodWithRegistrations(url: string): Promise<string[]> {
  const counts: Record<number, number> = {};
  await inLanes(2 * REGISTRATIONS_FOR_AN_ADDRESS, AT_ONCE, async () => {
    const { status } = await register(url, {}, { headers: from(0) });
    counts[status] = (counts[status] ?? 0) + 1;
  });
  // The limit refills a little meanwhile.
  const { 201: taken = 0, 429: refused = 0 } = counts;
  const isRight =
    taken + refused === 2 * REGISTRATIONS_FOR_AN_ADDRESS && Math.abs(taken - REGISTRATIONS_FOR_AN_ADDRESS) < 3;
  return isRight ? [] : [`Registrations from one address, by status: ${JSON.stringify(counts)}`];
}

async function keysWithoutEnd(redis: Redis): Promise<string[]> {
  // There is one of those, which tells replicas whether Redis has lost its data.
  const keys = (await redis.keys('*')).filter((key) => !key.endsWith(':generation'));
  const lives = await Promise.all(keys.map((key) => redis.pttl(key)));
  if (keys.length === 0) return ['Redis holds no records.'];
  return keys.filter((_, at) => lives[at] === -1).map((key) => `${key} never expires`);
}
