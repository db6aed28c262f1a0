// The least that Node can do to move a file and hash it: bare-stream PUT|GET URL PATH. Prints the time and the hash.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createReadStream, createWriteStream, statSync } from 'node:fs';
import { type IncomingMessage, request } from 'node:http';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';

// With the default of 64 KiB or less, the disk's round trips would make this easy to beat.
const BUFFERS = { highWaterMark: 2 ** 20 };

const [method, url = '', path = ''] = process.argv.slice(2);
const hash = createHash('sha256');
const hashed = (source: Readable): Readable => source.on('data', (chunk: Buffer) => hash.update(chunk));

const startedAt = performance.now();
const outgoing = request(url, { method, headers: { authorization: `Bearer ${process.env.GITLAB_TOKEN}` } });
const answered = once(outgoing, 'response') as Promise<[IncomingMessage]>;
if (method === 'GET') outgoing.end();
else await pipeline(hashed(createReadStream(path, BUFFERS)), outgoing.setHeader('content-length', statSync(path).size));
const [response] = await answered;
if (method === 'GET') await pipeline(hashed(response), createWriteStream(path, BUFFERS));
else response.resume();
const ms = performance.now() - startedAt;
console.log(JSON.stringify({ ms, status: response.statusCode, sha256: hash.digest('hex') }));
