// What to send: a local file, or bytes that came with the call.
import { createHash } from 'node:crypto';
import bytes from 'bytes';
import { ActionError, type Call, type InputOf, quote, type Source, text } from '../../core/action/index.js';
import { decodeBase64 } from './base64.js';

export const sourceParams = {
  file_path: text("Absolute path on the server's machine").notSent(),
  content_base64: text('The content, in place of file_path').keepingEmpty().notSent(),
};

export const filenameParam = text("Default: the file's own name").notSent();

/** For the `exactlyOne` of an action with `sourceParams`. */
export const oneSource = [Object.keys(sourceParams)];

interface SourceOptions {
  /** The name that the caller gave. A file's own name is the default. */
  readonly name: string | undefined;
  /** The parameter for that name. */
  readonly nameParam: string;
  /** What the action puts before the names `file_path` and `content_base64`. */
  readonly prefix?: string;
  /** Which list of allowed folders applies. */
  readonly use?: 'upload' | 'import';
}

export async function sourceOf(
  call: Call,
  { file_path, content_base64 = '' }: InputOf<typeof sourceParams>,
  { name, nameParam, prefix = '', use = 'upload' }: SourceOptions,
): Promise<Source> {
  if (file_path !== undefined) {
    const file = await call.files.source({ path: file_path, param: `${prefix}file_path` }, use);
    return withinLimit(call, { name: name ?? file.name, size: file.size, read: () => file.read() });
  }
  if (name === undefined) throw new ActionError('input', `${nameParam} is required with ${prefix}content_base64.`);
  return withinLimit(call, memorySource(name, decodeBase64(content_base64, `${prefix}content_base64`)));
}

const MEMORY_CHUNK_BYTES = 256 * 1024;

export function memorySource(name: string, content: Uint8Array): Source {
  return {
    name,
    size: content.length,
    // eslint-disable-next-line @typescript-eslint/require-await
    async *read() {
      let start = 0;
      do yield content.subarray(start, (start += MEMORY_CHUNK_BYTES));
      while (start < content.length);
    },
  };
}

export function withinLimit({ settings }: Call, source: Source): Source {
  if (source.size <= settings.uploadMaxFileSize) return source;
  throw new ActionError(
    'refused',
    `${quote(source.name)} has ${source.size} bytes, over this server's limit of ${bytes(settings.uploadMaxFileSize)}. The operator can raise --upload-max-file-size.`,
  );
}

export async function sha256Of({ signal }: Call, source: Source, onRead?: (bytes: number) => void): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of source.read()) {
    signal.throwIfAborted();
    hash.update(chunk);
    onRead?.(chunk.length);
  }
  return hash.digest('hex');
}
