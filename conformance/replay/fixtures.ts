/** Puts the upstreams and the files in the state that a session starts from. */
import { mkdirSync, readdirSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import type { Hold, StandIn } from '../../src/stand-in/index.js';
import type { GitLabScript, Session, UpstreamScript } from '../session/schema.js';

const ZEROS = Buffer.alloc(2 ** 16);

// eslint-disable-next-line @typescript-eslint/require-await -- the stand-in streams an async iterable
async function* zeros(size: number): AsyncGenerator<Buffer> {
  for (let left = size; left > 0; left -= ZEROS.length) yield ZEROS.subarray(0, Math.min(left, ZEROS.length));
}

export const methodAndPath = (line: string): [string, string] => line.split(' ') as [string, string];

/** The stand-in leaves GitLab's prefix out of the paths that it matches. */
function routeOf(line: string): [string, string] {
  const [method, path] = methodAndPath(line);
  return [method, path.replace(/^\/api\/v4(?=\/)/, '')];
}

function applyScript(standIn: StandIn, script?: UpstreamScript): [string, Hold][] {
  for (const { request, times, skip, bytes, ...reply } of script?.replies ?? []) {
    const headers = { ...(bytes !== undefined && { 'content-length': String(bytes) }), ...reply.headers };
    const answer = () => ({ ...reply, headers, bytes: bytes === undefined ? undefined : zeros(bytes) }) as const;
    standIn.on(...routeOf(request), answer, { times, skip });
  }
  return Object.entries(script?.holds ?? {}).map(([name, { request, skip, after_bytes: afterBytes }]) => [
    name,
    standIn.hold(...routeOf(request), { skip, afterBytes }),
  ]);
}

export function scriptGitLab(gitlab: StandIn, script?: GitLabScript): [string, Hold][] {
  gitlab.reset();
  if (script?.settings) {
    const { transfer, transfer_reads: transferReads } = script.settings;
    Object.assign(gitlab.state.settings, { transfer, transferReads });
  }
  return applyScript(gitlab, script);
}

/** Any other service is a stand-in that knows only its script. */
export function scriptUpstream(standIn: StandIn, script?: UpstreamScript): [string, Hold][] {
  standIn.reset();
  standIn.on('*', '*', { status: 404, text: 'The session has no reply for this request.' });
  return applyScript(standIn, script);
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

/** Fills in `{dir}`, `{gitlab}` and each upstream's `{VARIABLE}` wherever they stand. */
export function fillPlaceholders(session: Session, places: Record<string, string>): Session {
  const fill = (_: string, value: unknown): unknown =>
    typeof value === 'string'
      ? value.replace(/\{(\w+)\}/g, (whole, name: string) => (Object.hasOwn(places, name) ? `${places[name]}` : whole))
      : value;
  return JSON.parse(JSON.stringify(session), fill) as Session;
}
