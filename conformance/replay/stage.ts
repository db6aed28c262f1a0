/** Puts GitLab and the files in the state that a session starts from. */
import { mkdirSync, readdirSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import type { Hold, StandIn } from '../../src/stand-in/index.js';
import type { GitLabScript, Session } from '../session/schema.js';

const ZEROS = Buffer.alloc(2 ** 16);

// eslint-disable-next-line @typescript-eslint/require-await -- the stand-in streams an async iterable
async function* zeros(size: number): AsyncGenerator<Buffer> {
  for (let left = size; left > 0; left -= ZEROS.length) yield ZEROS.subarray(0, Math.min(left, ZEROS.length));
}

export const methodAndPath = (line: string): [string, string] => line.split(' ') as [string, string];

export function scriptGitLab(gitlab: StandIn, script?: GitLabScript): Map<string, Hold> {
  gitlab.reset();
  if (script?.settings) {
    const { transfer, transfer_reads: transferReads } = script.settings;
    Object.assign(gitlab.state.settings, { transfer, transferReads });
  }
  for (const { request, times, skip, bytes, ...reply } of script?.replies ?? []) {
    const headers = { ...(bytes !== undefined && { 'content-length': String(bytes) }), ...reply.headers };
    const answer = () => ({ ...reply, headers, bytes: bytes === undefined ? undefined : zeros(bytes) }) as const;
    gitlab.on(...methodAndPath(request), answer, { times, skip });
  }
  const holds = Object.entries(script?.holds ?? {});
  return new Map(
    holds.map(([name, { request, skip, after_bytes: afterBytes }]) => [
      name,
      gitlab.hold(...methodAndPath(request), { skip, afterBytes }),
    ]),
  );
}

/** A file that is given by its size is sparse, so a large one costs nothing to make. */
export function makeFiles(folder: string, files: Session['files'] = {}): void {
  mkdirSync(folder, { recursive: true });
  for (const name of readdirSync(folder)) rmSync(join(folder, name), { recursive: true, force: true });
  for (const [name, content] of Object.entries(files)) {
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, typeof content === 'string' ? content : '');
    if (typeof content === 'number') truncateSync(path, content);
  }
}

export function listFiles(folder: string): Record<string, number> {
  const sizes = readdirSync(folder, { recursive: true, encoding: 'utf8' }).flatMap((name) => {
    const stats = statSync(join(folder, name), { throwIfNoEntry: false });
    return stats?.isFile() ? [[name.replaceAll(sep, '/'), stats.size] as const] : [];
  });
  return Object.fromEntries(sizes);
}

/** Fills in `{dir}` and `{gitlab}` wherever they stand. */
export function fillIn(session: Session, places: { dir: string; gitlab: string }): Session {
  const fill = (_: string, value: unknown): unknown =>
    typeof value === 'string' ? value.replace(/\{(dir|gitlab)\}/g, (_, name: 'dir' | 'gitlab') => places[name]) : value;
  return JSON.parse(JSON.stringify(session), fill) as Session;
}
