import { lstat, realpath } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';

/** Resolves the part that exists and keeps the rest. A link that leads nowhere gives `undefined`. */
export async function resolveLinks(absolute: string): Promise<string | undefined> {
  const missing: string[] = [];
  for (let known = absolute; ; known = path.dirname(known)) {
    try {
      return path.join(await realpath(known), ...missing);
    } catch {
      const entry = await lstat(known).catch(() => undefined);
      if (entry || known === path.dirname(known)) return undefined;
      missing.unshift(path.basename(known));
    }
  }
}

export async function homeFolder(): Promise<string> {
  return (await resolveLinks(homedir())) ?? homedir();
}
