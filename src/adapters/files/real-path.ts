import { lstat, realpath } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';

/** Resolves the part that exists and keeps the rest. A link that leads nowhere gives `undefined`. */
export async function resolveLinks(absolute: string): Promise<string | undefined> {
  const missing: string[] = [];
  for (let known = absolute; ; known = path.dirname(known)) {
    const resolve = (): Promise<string | undefined> =>
      realpath(known).then(
        (real) => path.join(real, ...missing),
        () => undefined,
      );
    const resolved = await resolve();
    if (resolved || known === path.dirname(known)) return resolved;
    // What is there and cannot be resolved is such a link, unless another call has made it only now.
    if (await lstat(known).catch(() => undefined)) return resolve();
    missing.unshift(path.basename(known));
  }
}

export async function homeFolder(): Promise<string> {
  return (await resolveLinks(homedir())) ?? homedir();
}
