import { createHash } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import type { IncomingHttpHeaders, IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { pausing, type Trap } from './trap.js';

export interface LoggedRequest {
  method: string;
  /** Path and query, exactly as sent. */
  url: string;
  /** Without the base path and `/api/v4`; still percent-encoded. */
  path: string;
  /** Whether the path was under `<base path>/api/v4`. */
  api: boolean;
  /** Keys that end in `[]` hold arrays. */
  query: Record<string, string | string[]>;
  headers: IncomingHttpHeaders;
  /** A JSON body, parsed. */
  body?: unknown;
  /** Any other body: the bytes read so far, and their hash once all have come. */
  size?: number;
  sha256?: string;
  /** The client left before the reply was complete. */
  aborted: boolean;
}

const DEMO_BYTES_PER_MS = 12_000;

export function describe({ method = '', url = '', headers }: IncomingMessage, basePath: string): LoggedRequest {
  const [fullPath = '', ...search] = url.split('?');
  const prefix = [`${basePath}/api/v4`, basePath].find((start) => fullPath.startsWith(`${start}/`)) ?? '';
  const params = new URLSearchParams(search.join('?'));
  const query = Object.fromEntries([...params].map(([k, value]) => [k, k.endsWith('[]') ? params.getAll(k) : value]));
  const api = prefix.endsWith('/api/v4');
  return { method, url, path: fullPath.slice(prefix.length), api, query, headers, aborted: false };
}

const hasBody = ({ headers }: LoggedRequest): boolean =>
  'transfer-encoding' in headers || Number(headers['content-length']) > 0;

export const isUpload = (request: LoggedRequest): boolean =>
  hasBody(request) &&
  (request.path.includes('/packages/generic/') || !request.headers['content-type']?.startsWith('application/json'));

/** Reads the body into the log entry. An upload goes to disk, and the path of that file is returned. */
export async function readBody(
  incoming: IncomingMessage,
  request: LoggedRequest,
  { demo, newSpoolFile }: { demo: boolean; newSpoolFile: () => string },
  hold?: Trap,
): Promise<string | undefined> {
  if (!hasBody(request)) return undefined;
  if (!isUpload(request)) {
    request.body = JSON.parse(await text(incoming));
    return undefined;
  }
  const file = newSpoolFile();
  const hash = createHash('sha256');
  request.size = 0;
  async function* measure(): AsyncGenerator<Buffer> {
    for await (const chunk of pausing(incoming, hold)) {
      request.size = (request.size ?? 0) + chunk.length;
      hash.update(chunk);
      yield chunk;
      if (demo) await sleep(chunk.length / DEMO_BYTES_PER_MS);
    }
  }
  await pipeline(measure(), createWriteStream(file));
  request.sha256 = hash.digest('hex');
  return file;
}
