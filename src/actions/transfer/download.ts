// A reply's body becomes a local file: whole and checked, or not at all.
import { createHash } from 'node:crypto';
import {
  ActionError,
  ByteSeries,
  type Call,
  flag,
  GitLabError,
  type GitLabReply,
  type GitLabRequest,
  type InputOf,
  type Source,
  type Target,
  text,
} from '../../core/action/index.js';
import { sha256Of } from './source.js';

export const downloadParams = {
  output_path: text("Absolute path of the file to write, on the server's machine").required().notSent(),
  overwrite: flag('Replace a different file at output_path; needs confirm').notSent(),
};

export interface Download extends Pick<GitLabRequest, 'path' | 'query' | 'footprint'> {
  /** The SHA-256 values that the content may have. Asked for only if the reply names none. */
  checksums?(): Promise<string[]>;
  /** Sees a file of at most a kibibyte before it is saved, and may throw. */
  check?(content: Buffer): void;
}

export interface Downloaded {
  readonly output_path: string;
  readonly size: number;
  readonly sha256: string;
  /** Whether GitLab gave a SHA-256 to compare with. */
  readonly verified: boolean;
}

const MAX_ATTEMPTS = 3;
const RETRY_DELAY_MS = 250;
const MAX_CHECKED_BYTES = 1024;

/** Sends the `Downloaded <n> bytes` frames. A body that is cut short is fetched again. Declare `confirms`. */
export async function download(
  call: Call,
  { output_path, overwrite = false }: InputOf<typeof downloadParams>,
  what: Download,
): Promise<Downloaded> {
  const target = await call.files.target({ path: output_path, param: 'output_path' });
  if (overwrite && target.existing) await call.confirm(`replace the file ${JSON.stringify(target.path)}`);
  for (let attempt = 1; ; attempt++) {
    const reply = await call.gitlab.open({
      method: 'GET',
      reads: true,
      path: what.path,
      query: what.query,
      footprint: what.footprint,
    });
    try {
      return await new DownloadAttempt(call, what, reply).into(target, overwrite);
    } catch (error) {
      if (!(error instanceof GitLabError && error.fault.transient) || attempt === MAX_ATTEMPTS) throw error;
      await call.pause(RETRY_DELAY_MS * attempt);
    }
  }
}

export function expectFile({ status }: GitLabReply<unknown>): void {
  if (status === 200) return;
  throw new GitLabError('gitlab', `GitLab answered ${status} without the file. Try again later.`, { status });
}

/** One attempt. A later one starts its series again, and the reporter drops the frames that were already sent. */
class DownloadAttempt {
  private readonly series: ByteSeries;
  private readonly announced?: string;
  private size = 0;
  private sha256 = '';
  private verified = false;

  constructor(
    private readonly call: Call,
    private readonly what: Download,
    private readonly reply: GitLabReply<AsyncIterable<Uint8Array>>,
  ) {
    this.series = new ByteSeries(call.progress, describe);
    this.announced = (reply.headers['x-checksum-sha256'] ?? reply.headers['x-gitlab-content-sha256'])?.toLowerCase();
  }

  async into(target: Target, overwrite: boolean): Promise<Downloaded> {
    expectFile(this.reply);
    if (!target.existing || overwrite) await target.save(this.checkedChunks(), { overwrite });
    else if (await this.equals(target.existing))
      this.call.note('The same file was already there, and was left as it is.');
    else {
      const advice = 'Choose another output_path, or pass overwrite: true to replace it.';
      throw new ActionError('refused', `${target.path} already exists with different content. ${advice}`);
    }
    this.series.close(describe(this.size));
    return { output_path: target.path, size: this.size, sha256: this.sha256, verified: this.verified };
  }

  /** Stops as soon as the answer is known to be no. */
  private async equals(existing: Source): Promise<boolean> {
    if (Number(this.reply.headers['content-length'] ?? existing.size) !== existing.size) return false;
    const local = await sha256Of(this.call, existing);
    if (this.announced && this.announced !== local) return false;
    const chunks = this.checkedChunks();
    while (!(await chunks.next()).done && this.size <= existing.size);
    return this.sha256 === local;
  }

  private async *checkedChunks(): AsyncGenerator<Uint8Array> {
    const hash = createHash('sha256');
    const start: Buffer[] = [];
    for await (const chunk of this.reply.body) {
      hash.update(chunk);
      this.size += chunk.length;
      if (this.size <= MAX_CHECKED_BYTES) start.push(Buffer.from(chunk));
      this.series.add(chunk.length);
      yield chunk;
    }
    if (this.size <= MAX_CHECKED_BYTES) this.what.check?.(Buffer.concat(start));
    this.sha256 = hash.digest('hex');
    const expected = this.announced ? [this.announced] : ((await this.what.checksums?.()) ?? []);
    this.verified = expected.includes(this.sha256);
    if (expected.length > 0 && !this.verified) {
      throw new ActionError(
        'failed',
        `Checksum mismatch: GitLab lists SHA-256 ${expected.at(-1)}, but the ${this.size} bytes received have ${this.sha256}. Nothing was saved. Try again; if it repeats, the stored file is damaged.`,
      );
    }
    this.call.signal.throwIfAborted();
  }
}

function describe(count: number): string {
  return `Downloaded ${count} bytes`;
}
