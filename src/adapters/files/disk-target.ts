import { randomUUID } from 'node:crypto';
import { createWriteStream, existsSync, rmSync, type Stats } from 'node:fs';
import { chmod, link, mkdir, rename, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { ActionError } from '../../core/common/errors.js';
import type { Source, Target } from '../../core/ports/files.js';
import { codeOf, diskError, shown } from './disk-error.js';
import { DiskSource } from './disk-source.js';

const WRITE_BUFFER_BYTES = 1024 * 1024;

/** The temporary files under way. A process that exits mid-download takes them with it. */
const drafts = new Set<string>();

function removeDrafts(): void {
  for (const draft of drafts) rmSync(draft, { force: true });
}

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
    const draft = join(dirname(this.path), `.gitlab-mcp-${randomUUID()}.part`);
    if (drafts.size === 0) process.on('exit', removeDrafts);
    drafts.add(draft);
    try {
      await mkdir(dirname(draft), { recursive: true });
      await this.write(draft, chunks);
      if (this.stats) await chmod(draft, this.stats.mode & 0o777);
      await (overwrite ? rename(draft, this.path) : this.takeFreeName(draft));
    } catch (error) {
      throw diskError('write', this.path, error);
    } finally {
      await rm(draft, { force: true }).catch(() => undefined);
      drafts.delete(draft);
      if (drafts.size === 0) process.off('exit', removeDrafts);
    }
  }

  private async write(draft: string, chunks: AsyncIterable<Uint8Array>): Promise<void> {
    // A file that replaces another reaches the disk first, so that a power cut cannot lose both.
    const flush = this.stats !== undefined;
    const file = createWriteStream(draft, { flags: 'wx', mode: 0o600, highWaterMark: WRITE_BUFFER_BYTES, flush });
    const closed = new Promise<void>((resolve) => file.once('close', resolve));
    // A failed pipeline settles even while the file is still being opened, which is too early to remove it.
    await pipeline(chunks, file).finally(() => closed);
  }

  /** Unlike a rename, a hard link fails if the name is taken. Disks without hard links get a look and a rename. */
  private async takeFreeName(draft: string): Promise<void> {
    try {
      await link(draft, this.path);
    } catch (error) {
      if (codeOf(error) !== 'EEXIST' && !existsSync(this.path)) return rename(draft, this.path);
      throw new ActionError(
        'refused',
        `${shown(this.path)} appeared during the download and was kept. Pass overwrite: true to replace it.`,
      );
    }
  }
}
