// Images that a model can look at.

/** In base64 this stays under the 5 MB that model APIs take for one image. */
export const MAX_IMAGE_BYTES = 3 * 1024 * 1024;

/** By first bytes, since GitLab serves files as `application/octet-stream` and a `.png` may be an LFS pointer. */
const SIGNATURES: Readonly<Record<string, RegExp>> = {
  'image/png': /^89504e470d0a1a0a/,
  'image/jpeg': /^ffd8ff/,
  // The header's small numbers hold a zero byte, which text that starts with "GIF89a" does not.
  'image/gif': /^474946383[79]61(..)*00/,
  'image/webp': /^52494646.{8}57454250/,
};
export const SIGNATURE_BYTES = 16;

export function imageTypeOf(content: Buffer): string | undefined {
  const start = content.toString('hex', 0, SIGNATURE_BYTES);
  return Object.keys(SIGNATURES).find((type) => SIGNATURES[type]!.test(start));
}

/** At least the first `length` bytes if there are so many, and the stream as if nothing had been read. */
export async function peek(
  stream: AsyncIterable<Uint8Array>,
  length: number,
): Promise<{ head: Buffer; body: AsyncIterable<Uint8Array> }> {
  const iterator = stream[Symbol.asyncIterator]();
  const chunks: Uint8Array[] = [];
  for (let size = 0; size < length;) {
    const next = await iterator.next();
    if (next.done) break;
    size += next.value.length;
    chunks.push(next.value);
  }
  async function* body(): AsyncGenerator<Uint8Array> {
    try {
      yield* chunks;
      yield* { [Symbol.asyncIterator]: () => iterator };
    } finally {
      await iterator.return?.();
    }
  }
  return { head: Buffer.concat(chunks), body: body() };
}
