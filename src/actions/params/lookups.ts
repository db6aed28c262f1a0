// People know names; some of GitLab's parameters take only numbers.
import {
  ActionError,
  type Call,
  GitLabError,
  numberAt,
  objectsIn,
  path,
  quote,
  text,
  textAt,
} from '../../core/action/index.js';

const NUMBER = /^\d+$/;

export const userParam = text('User id or username').reading((value) => value.trim() || undefined);

/** `@123` is the way to name a user whose username is a number. */
export async function userIdOf(call: Call, user: string): Promise<number> {
  if (NUMBER.test(user)) return Number(user);
  const username = user.replace(/^@/, '');
  const { body } = await call.gitlab.request({ method: 'GET', path: path`/users`, query: { username } });
  const match = objectsIn(body).find((row) => textAt(row, 'username')?.toLowerCase() === username.toLowerCase());
  const id = numberAt(match, 'id');
  if (id !== undefined) return id;
  throw new ActionError('input', `No user has the username ${quote(username)}. Search by name with user.list.`);
}

export async function numericId(
  call: Call,
  collection: 'projects' | 'groups' | 'namespaces',
  name: string | undefined,
): Promise<number | undefined> {
  if (name === undefined) return undefined;
  if (NUMBER.test(name)) return Number(name);
  const query = collection === 'groups' ? { with_projects: false } : undefined;
  const id = numberAt(await call.gitlab.get(path`/${collection}/${name}`, query), 'id');
  if (id !== undefined) return id;
  throw new GitLabError('gitlab', `GitLab's reply has no id for ${quote(name)}. Give the number instead.`);
}
