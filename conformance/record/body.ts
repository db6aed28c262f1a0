import type { IncomingMessage } from 'node:http';

const KEPT_BYTES = 8 * 2 ** 20;

export interface Body {
  size: number;
  /** Nothing for a body that is too large to keep. */
  text(): string | undefined;
}

/** Keeps a copy of a body as it goes by. */
export function bodyOf(message: IncomingMessage): Body {
  const chunks: Buffer[] = [];
  const body = { size: 0, text: () => (body.size > KEPT_BYTES ? undefined : Buffer.concat(chunks).toString()) };
  message.on('data', (chunk: Buffer) => (body.size += chunk.length) <= KEPT_BYTES && chunks.push(chunk));
  return body;
}
