// People know names; some of GitLab's parameters take only numbers.
import {
  ActionError,
  type Call,
  cutAt,
  didYouMean,
  type GitLabApi,
  GitLabError,
  type JsonObject,
  list,
  type Param,
  path,
  quote,
  text,
} from '../../core/action/index.js';
import type { CurrentUser, User } from '../entities/user.js';
import type { Project } from '../entities/project.js';
import type { Group } from '../entities/group.js';

const NUMBER = /^\d+$/;
const ME = /^@?me$/i;
const MAX_NEAR_MATCHES = 5;

/** For a route that takes a username too: see `userInPath`. */
export const userAsNamed = text('User id, username or me')
  .takingId()
  .reading((value) => value.trim() || undefined);

/** The action gets the user's id, as text. */
export const userParam = userAsNamed
  .resolving(async (user, { call }) => String(await userIdOf(call, user)))
  .encoded((id) => (NUMBER.test(id) ? Number(id) : id));

const person = userAsNamed.described('').resolving((user, { call }) => userIdOf(call, user));

/** A user by name, beside the parameter that takes the id. */
export function userFor(idParam: string, description = 'Username or me'): Param<string | number, false> {
  return person.described(description).standingFor(idParam);
}

/** The action gets their ids. */
export const people = list(person, 'Usernames or me');

/** Users by name, beside the parameter that takes their ids. */
export function usersFor(idsParam: string, description = 'Usernames or me'): Param<(string | number)[], false> {
  return people.described(description).standingFor(idsParam);
}

export function username(): Param<string, false> {
  return text().reading((name) => name.trim().replace(/^@/, ''));
}

/** For a filter that GitLab takes by username. */
export const usernameFilter = username()
  .described('Or me')
  .resolving(async (name, { call }) => (ME.test(name) ? ((await currentUser(call)).username ?? name) : name));

/** For a filter that GitLab takes by id, or as None or Any. */
export const userIdFilter = userAsNamed
  .described('A user id; None or Any')
  .resolving(async (user, { call }) => (/^(none|any)$/i.test(user) ? user : String(await userIdOf(call, user))));

export function currentUser(call: Call): Promise<CurrentUser> {
  return call.once('current user', () => call.gitlab.get<CurrentUser>(path`/user`));
}

/** `@123` is the way to name a user whose username is a number. */
export async function userIdOf(call: Call, user: string): Promise<number> {
  if (NUMBER.test(user)) return Number(user);
  if (ME.test(user)) return (await currentUser(call)).id;
  const username = user.replace(/^@/, '');
  return call.once(`user ${username.toLowerCase()}`, () => idOfUsername(call, username));
}

async function idOfUsername(call: Call, username: string): Promise<number> {
  const users = await call.gitlab.page<User>(path`/users`, { username });
  const id = users.find((row) => row.username?.toLowerCase() === username.toLowerCase())?.id;
  if (id !== undefined) return id;
  throw new ActionError(
    'input',
    `No user has the username ${quote(username)}.${await usersLike(call, username)} Search by name with user.list. A blocked user is found only by id, unless you are an administrator.`,
  );
}

/** GitLab's search finds a part of a name, but no slip: for that, look among those who share its first letters. */
async function usersLike(call: Call, typed: string): Promise<string> {
  const search = async (words: string, per_page: number): Promise<string[]> => {
    const users = await ifReadable(call, (gitlab) => gitlab.page<User>(path`/users`, { search: words, per_page }));
    return users?.flatMap(({ username }) => username ?? []) ?? [];
  };
  const found = await search(typed, MAX_NEAR_MATCHES);
  if (found.length > 0) return ` Did you mean ${found.map(quote).join(' or ')}?`;
  return didYouMean(typed, await search(cutAt(typed, 3), 100));
}

/** For a route that takes an id or a username, and would read the username `123` as an id. */
export async function userInPath(call: Call, user: string): Promise<string | number> {
  return /^@\d+$/.test(user) || ME.test(user) ? userIdOf(call, user) : user.replace(/^@/, '');
}

/** The `prepare` of an action whose route has such a `user_id`. */
export async function withUserInPath({ user_id }: { user_id: string }, call: Call): Promise<JsonObject> {
  return { user_id: await userInPath(call, user_id) };
}

/** For a read that only adds to the answer. A write stands whether or not it succeeds. */
export async function ifReadable<Value>(
  call: Call,
  read: (gitlab: GitLabApi) => Promise<Value>,
): Promise<Value | undefined> {
  try {
    return await read(call.gitlab.singleAttempt(call.signal));
  } catch (error) {
    if (error instanceof ActionError && !call.signal.aborted) return undefined;
    throw error;
  }
}

export async function numericId(
  call: Call,
  collection: 'projects' | 'groups' | 'namespaces',
  name: string | undefined,
): Promise<number | undefined> {
  if (name === undefined) return undefined;
  if (NUMBER.test(name)) return Number(name);
  const query = collection === 'groups' ? { with_projects: false } : undefined;
  const { id } = await call.gitlab.get<Partial<Project | Group>>(path`/${collection}/${name}`, query);
  if (id !== undefined) return id;
  throw new GitLabError('gitlab', `GitLab's reply has no id for ${quote(name)}. Give the number instead.`);
}
