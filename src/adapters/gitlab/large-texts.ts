// A reply's text is held whole, so few large ones are read or inflated at once.
import { promisify } from 'node:util';
import pLimit from 'p-limit';

export const LARGE_TEXT_BYTES = 2 ** 19;

export const largeTexts = pLimit(2);

/** One reply's turn, from when it proves large until it is a text. */
export class LargeTextTurn {
  private start?: Promise<void>;
  private release?: () => void;

  /** Resolves once the reply has it. */
  take(): Promise<void> {
    return (this.start ??= new Promise((start) => {
      const over = new Promise<void>((release) => (this.release = release));
      void largeTexts(() => {
        start();
        return over;
      });
    }));
  }

  end(): void {
    this.release?.();
  }
}

/** `undefined` if it inflates to more than `limit` bytes. A small one is quicker done here than on another thread. */
export async function inflate(
  gzipped: Buffer,
  limit: number,
  awaitTurn: () => Promise<void>,
): Promise<Buffer | undefined> {
  // Not imported, which every launch would pay for.
  const { gunzip, gunzipSync } = process.getBuiltinModule('node:zlib');
  try {
    return gunzipSync(gzipped, { maxOutputLength: Math.min(limit, LARGE_TEXT_BYTES) });
  } catch (error) {
    throwUnlessTooLarge(error);
  }
  if (limit <= LARGE_TEXT_BYTES) return undefined;
  await awaitTurn();
  return promisify(gunzip)(gzipped, { maxOutputLength: limit, chunkSize: LARGE_TEXT_BYTES }).catch(throwUnlessTooLarge);
}

function throwUnlessTooLarge(error: unknown): undefined {
  if ((error as NodeJS.ErrnoException).code !== 'ERR_BUFFER_TOO_LARGE') throw error;
}
