import { constants, type Stats } from 'node:fs';
import { type FileHandle, open } from 'node:fs/promises';
import { ActionError } from '../../core/common/errors.js';
import type { Source } from '../../core/ports/files.js';
import { diskError, quotePath } from './disk-error.js';

const CHUNK_BYTES = 512 * 1024;

/** If the path has become a link or a pipe since it was checked, opening it neither follows nor waits. */
const READ_FLAGS = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;

/** A regular file as it was when `stats` were taken. It is open only while it is being read. */
export class DiskSource implements Source {
  readonly size: number;

  constructor(
    readonly name: string,
    private readonly path: string,
    private readonly stats: Stats,
  ) {
    this.size = stats.size;
  }

  async *read(): AsyncGenerator<Uint8Array> {
    let file: FileHandle | undefined;
    try {
      file = await open(this.path, READ_FLAGS);
      yield* this.chunks(file);
    } catch (error) {
      throw diskError('read', this.path, error);
    } finally {
      await file?.close();
    }
  }

  /** Two buffers take turns, one filling while the other is sent, so a file of any size leaves no garbage. */
  private async *chunks(file: FileHandle): AsyncGenerator<Uint8Array> {
    const buffers: Buffer[] = [];
    const readAt = async (position: number, turn: number): Promise<Buffer> => {
      const length = Math.min(CHUNK_BYTES, this.size - position);
      const buffer = (buffers[turn % 2] ??= Buffer.allocUnsafeSlow(length));
      const { bytesRead } = await file.read(buffer, 0, Math.min(length, buffer.length), position);
      if (position === 0 || position + bytesRead === this.size) this.expectUnchanged(await file.stat());
      if (bytesRead === 0 && length > 0) throw this.changed();
      return buffer.subarray(0, bytesRead);
    };

    let chunk = await readAt(0, 0);
    for (let position = chunk.length, turn = 1; position < this.size; position += chunk.length, turn++) {
      const next = readAt(position, turn);
      // Its failure is thrown below, unless the reader leaves first.
      next.catch(() => undefined);
      yield chunk;
      chunk = await next;
    }
    yield chunk;
  }

  private expectUnchanged(now: Stats): void {
    const { ino, size, mtimeMs } = this.stats;
    if (now.ino !== ino || now.size !== size || now.mtimeMs !== mtimeMs) throw this.changed();
  }

  private changed(): ActionError {
    return new ActionError(
      'failed',
      `${quotePath(this.path)} changed while it was being read, so the transfer was stopped. Try again once nothing writes to it.`,
    );
  }
}
