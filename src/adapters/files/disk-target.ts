import { randomUUID } from 'node:crypto';
import { createWriteStream, existsSync, type Stats } from 'node:fs';
import { chmod, link, mkdir, rename, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { ActionError } from '../../core/common/errors.js';
import type { Source, Target } from '../../core/ports/files.js';
import { codeOf, diskError, quotePath } from './disk-error.js';
import { DiskSource } from './disk-source.js';
import { removeAtExit } from './partial-files.js';

const WRITE_BUFFER_BYTES = 1024 * 1024;

/** Writes a temporary sibling, and gives it the name once it is complete. */
export class DiskTarget implements Target {
  readonly existing?: Source;

  constructor(
    readonly path: string,
    private readonly stats?: Stats,
  ) {
    this.existing = stats && new DiskSource(basename(path), path, stats);
  }

  async save(chunks: AsyncIterable<Uint8Array>, { overwrite }: { overwrite: boolean }): Promise<void> {
    const partial = join(dirname(this.path), `.gitlab-mcp-${randomUUID()}.part`);
    const forget = removeAtExit(partial);
    try {
      await mkdir(dirname(partial), { recursive: true });
      await this.write(partial, chunks);
      if (this.stats) await chmod(partial, this.stats.mode & 0o777);
      // Nobody has confirmed the loss of a file that was not there when the path was checked.
      await (overwrite && this.stats ? rename(partial, this.path) : this.takeFreeName(partial));
    } catch (error) {
      throw diskError('write', this.path, error);
    } finally {
      await rm(partial, { force: true }).catch(() => undefined);
      forget();
    }
  }

  private async write(partial: string, chunks: AsyncIterable<Uint8Array>): Promise<void> {
    // A file that replaces another reaches the disk first, so that a power cut cannot lose both.
    const flush = this.stats !== undefined;
    const file = createWriteStream(partial, { flags: 'wx', mode: 0o600, highWaterMark: WRITE_BUFFER_BYTES, flush });
    const closed = new Promise<void>((resolve) => file.once('close', resolve));
    // A failed pipeline settles even while the file is still being opened, which is too early to remove it.
    await pipeline(chunks, file).finally(() => closed);
  }

  /** Unlike a rename, a hard link fails if the name is taken. Disks without hard links get a look and a rename. */
  private async takeFreeName(partial: string): Promise<void> {
    try {
      await link(partial, this.path);
    } catch (error) {
      if (codeOf(error) !== 'EEXIST' && !existsSync(this.path)) return rename(partial, this.path);
      throw new ActionError(
        'refused',
        `${quotePath(this.path)} appeared during the download and was kept. Pass overwrite: true to replace it.`,
      );
    }
  }
}
