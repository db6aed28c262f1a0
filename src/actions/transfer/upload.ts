// Sources become request bodies, and report their bytes as the connection takes them.
import { createHash, randomUUID } from 'node:crypto';
import {
  ByteSeries,
  type Call,
  type Endpoint,
  GitLabError,
  type GitLabReply,
  type JsonObject,
  type MutationForm,
  type Source,
  type Upload,
  uploadRequestFor,
} from '../../core/action/index.js';

export function uploadSeries(call: Call, total: number): ByteSeries {
  return new ByteSeries(call.progress, (count) => `Read ${count} / ${total} bytes, preparing the upload`, total);
}

/** Adds each byte to `series` once, however often a refused request has the source read again. */
export function counted(source: Source, series: ByteSeries, onLastChunk?: () => void): Source {
  let furthest = 0;
  return {
    name: source.name,
    size: source.size,
    async *read() {
      let position = 0;
      for await (const chunk of source.read()) {
        position += chunk.length;
        series.add(Math.max(0, position - furthest));
        furthest = Math.max(furthest, position);
        if (position === source.size) onLastChunk?.();
        yield chunk;
      }
    },
  };
}

/** The frames of a call that uploads one file. */
export function withUploadFrames(call: Call, source: Source): Source {
  const series = uploadSeries(call, source.size);
  return counted(source, series, () => series.close(`Read ${source.size} bytes, uploading to GitLab`));
}

/** The bytes as they are. Ask for `sha256` once, after GitLab has accepted them. */
export function rawUpload(source: Source): Upload & { sha256(): string } {
  let hash = createHash('sha256');
  return {
    contentType: 'application/octet-stream',
    length: source.size,
    async *open() {
      const attempt = (hash = createHash('sha256'));
      for await (const chunk of source.read()) {
        attempt.update(chunk);
        yield chunk;
      }
    },
    sha256: () => hash.digest('hex'),
  };
}

type FormFields = Readonly<Record<string, string | number | boolean | undefined>>;

/** A form with the source in its field `fileField`. Other fields are named as Rails reads them: `override_params[name]`. */
export function multipartUpload(source: Source, fields: FormFields = {}, fileField = 'file'): Upload {
  const boundary = randomUUID();
  const part = (name: string): string => `--${boundary}\r\nContent-Disposition: form-data; name="${inQuotes(name)}"`;
  const head = Buffer.from(
    Object.entries(fields)
      .map(([name, value]) => (value === undefined ? '' : `${part(name)}\r\n\r\n${value}\r\n`))
      .join('') +
      `${part(fileField)}; filename="${inQuotes(source.name)}"\r\nContent-Type: application/octet-stream\r\n\r\n`,
  );
  const tail = Buffer.from(`\r\n--${boundary}--\r\n`);
  return {
    contentType: `multipart/form-data; boundary=${boundary}`,
    length: head.length + source.size + tail.length,
    async *open() {
      yield head;
      yield* source.read();
      yield tail;
    },
  };
}

/** Sends one file to the action's route as a form, with progress. */
export function sendForm(
  call: Call,
  endpoint: Endpoint,
  input: JsonObject,
  { source, fields, fileField }: { source: Source; fields?: FormFields; fileField?: string },
): Promise<GitLabReply<unknown>> {
  const form = multipartUpload(withUploadFrames(call, source), fields, fileField);
  return call.gitlab.request(uploadRequestFor(endpoint, input, form));
}

/** A GraphQL multipart request, with the source as that argument of the mutation. */
export function graphqlUpload(source: Source, argument: string): MutationForm {
  return ({ query, variables }) => {
    const input = { ...(variables as { input: object }).input, [argument]: null };
    return multipartUpload(source, {
      operations: JSON.stringify({ query, variables: { input } }),
      map: JSON.stringify({ file: [`variables.input.${argument}`] }),
    });
  };
}

/** For a success that names no stored file, as a gateway in front of GitLab might send. */
export function unconfirmedUpload(): GitLabError {
  const advice = 'Check GITLAB_URL, and whether the file is there before sending it again.';
  return new GitLabError('gitlab', `The reply does not confirm that GitLab stored the file. ${advice}`);
}

/** What could end the header or name a folder becomes `_`, as GitLab would make it anyway. */
function inQuotes(name: string): string {
  return name.replace(/["\\/\p{Cc}]/gu, '_');
}
