/** The stand-in's side of a hold. */
export interface Trap {
  afterBytes?: number;
  wait(): Promise<void>;
  abort(): void;
}

/** Passes the bytes on, and waits once, after exactly `hold.afterBytes` of them. */
export async function* pausing(chunks: AsyncIterable<Buffer> | Buffer[], hold?: Trap): AsyncGenerator<Buffer> {
  let left = hold?.afterBytes ?? Infinity;
  for await (const chunk of chunks) {
    if (chunk.length < left) {
      left -= chunk.length;
      yield chunk;
      continue;
    }
    yield chunk.subarray(0, left);
    await hold?.wait();
    yield chunk.subarray(left);
    left = Infinity;
  }
}
