// People know names; some of GitLab's parameters take only numbers.
import { ActionError, type Call, type GitLabApi, GitLabError, path, quote, text } from '../../core/action/index.js';
import type { User } from '../entities/user.js';
import type { Project } from '../entities/project.js';
import type { Group } from '../entities/group.js';

const NUMBER = /^\d+$/;

export const userParam = text('User id or username').reading((value) => value.trim() || undefined);

/** `@123` is the way to name a user whose username is a number. */
export async function userIdOf(call: Call, user: string): Promise<number> {
  if (NUMBER.test(user)) return Number(user);
  const username = user.replace(/^@/, '');
  const users = await call.gitlab.page<User>(path`/users`, { username });
  const id = users.find((row) => row.username?.toLowerCase() === username.toLowerCase())?.id;
  if (id !== undefined) return id;
  throw new ActionError(
    'input',
    `No user has the username ${quote(username)}. Search by name with user.list. A blocked user is found only by id, unless you are an administrator.`,
  );
}

/** For a route that takes an id or a username, and would read the username `123` as an id. */
export async function userInPath(call: Call, user: string): Promise<string | number> {
  return /^@\d+$/.test(user) ? userIdOf(call, user) : user.replace(/^@/, '');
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
