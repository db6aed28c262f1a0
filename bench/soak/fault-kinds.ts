import { Readable } from 'node:stream';
import type { Reply } from '../../src/stand-in/index.js';
import { isUnclear } from './client.js';
import { MiB, never } from './run.js';

export interface Fault {
  readonly name: string;
  /** `usual` carries the request out, so a fault that calls it strikes after a write has taken effect. */
  reply(usual: () => Promise<Reply>): Reply | Promise<Reply>;
}

const ADMITS_DOUBT = /may have (succeeded|taken effect)|check whether it took effect/;
const PAGE = '<!DOCTYPE html><html><body><h1>Sign in</h1></body></html>';
const SPACES = Buffer.alloc(MiB, ' ');

export const instead = (name: string, reply: Reply): Fault => ({ name, reply: () => reply });
export const after = (name: string, change: (reply: Reply) => Reply | Promise<Reply>): Fault => ({
  name,
  reply: async (usual) => change(await usual()),
});

async function* stalling(): AsyncGenerator<Buffer> {
  yield Buffer.from('{');
  await never();
}

export const FAULTS: Fault[] = [
  instead('429', { status: 429, text: 'Retry later', headers: { 'retry-after': '1' } }),
  instead('502', { status: 502, html: PAGE }),
  instead('reset', { reset: true }),
  instead('HTML', { html: PAGE }),
  { name: 'stall', reply: never },
  after('500 after the effect', () => ({ status: 500, json: { message: '500 Internal Server Error' } })),
  after('reset after the effect', () => ({ reset: true })),
  after('stall in the body', ({ status }) => ({ status, bytes: stalling() })),
  after('cut body', (reply) => ({ ...reply, cutAfter: 1 })),
  // For a file or a log these two are content like any other, unless GitLab has given its checksum.
  after('empty body', (reply) => (isOpaque(reply) ? reply : { ...bare(reply), text: '' })),
  after('oversized body', (reply) =>
    isOpaque(reply) ? reply : { ...bare(reply), bytes: Readable.from(new Array(33).fill(SPACES)) },
  ),
];

function isOpaque({ json, headers }: Reply): boolean {
  return json === undefined && !headers?.['x-checksum-sha256'];
}

function bare({ status, headers = {} }: Reply): Reply {
  return { status, headers: Object.fromEntries(Object.entries(headers).filter(([name]) => name !== 'content-length')) };
}

export function faultsInWording(text: string, wroteUnseen: boolean): string[] {
  const isClear = text.includes('GitLab') && !isUnclear(text) && !text.includes('undefined');
  return [
    ...(isClear ? [] : ['an unclear error']),
    ...(wroteUnseen && !ADMITS_DOUBT.test(text) ? ['an error that hides a write'] : []),
  ];
}
