// A file from GitLab, or a part of it, for the caller to read in the result.
import {
  ActionError,
  type Call,
  type GitLabReply,
  type GitLabRequest,
  type InputOf,
  integer,
  type JsonObject,
} from '../../core/action/index.js';
import { expectFile } from './download.js';
import { imageTypeOf, MAX_IMAGE_BYTES, peek, SIGNATURE_BYTES } from './image.js';
import { type FilePart, partOf } from './part.js';

export const lineParams = {
  start_line: integer(undefined, { minimum: 1 }).notSent(),
  end_line: integer(undefined, { minimum: 1 }).notSent(),
  start_byte: integer('To go on inside a very long line', { minimum: 0 }).notSent(),
};

interface Wording {
  /** A sentence, less its full stop, that says how to save the file. */
  readonly toSave: string;
  readonly about?: (headers: GitLabReply<unknown>['headers']) => JsonObject;
}

/** Base64 costs about one token for each byte that it encodes. */
const MAX_BINARY_BYTES = 16 * 1024;

/**
 * UTF-8 text comes as text, up to a limit and with the way to go on. An image is attached, unless a part of it is asked
 * for. Anything else comes as base64, whole or not at all.
 */
export async function readContent(
  call: Call,
  input: InputOf<typeof lineParams>,
  request: GitLabRequest,
  { toSave, about }: Wording,
): Promise<JsonObject> {
  const { start_line = 1, end_line = Infinity, start_byte = 0 } = input;
  if (end_line < start_line) throw new ActionError('input', 'end_line is before start_line. Swap them.');

  const reply = await call.gitlab.open(request);
  expectFile(reply);
  const stated = reply.headers['x-gitlab-size'] ?? reply.headers['content-length'];
  const { head, body } = await peek(reply.body, SIGNATURE_BYTES);
  const mimeType = imageTypeOf(head);
  if (mimeType && call.attach && (input.start_line ?? input.end_line ?? input.start_byte) === undefined) {
    const image = Number(stated) > MAX_IMAGE_BYTES ? undefined : (await peek(body, MAX_IMAGE_BYTES + 1)).head;
    if (!image || image.length > MAX_IMAGE_BYTES)
      throw new ActionError(
        'refused',
        `That image is over ${MAX_IMAGE_BYTES} bytes, the most that a result holds. ${toSave}.`,
      );
    call.attach({ type: 'image', mimeType, data: image.toString('base64') });
    return { ...about?.(reply.headers), size: image.length, encoding: 'image', mime_type: mimeType };
  }
  if (mimeType && !call.attach) call.note('An image comes as a picture only in a call of its own.');

  const part = await partOf(body, { firstLine: start_line, lastLine: end_line, firstByte: start_byte });
  const size = part.total?.bytes ?? (stated === undefined ? undefined : Number(stated));
  const file = { ...about?.(reply.headers), size };

  if (part.bytes.length === 0 && (start_line > 1 || start_byte > 0)) {
    throw new ActionError('input', `The file ends before that: it has ${part.total?.lines} lines and ${size} bytes.`);
  }
  if (part.isText) return { ...file, ...asText(call, part, toSave) };
  if (part.bytes.length > MAX_BINARY_BYTES) {
    const orElse = mimeType
      ? 'to see the image, read all of it in a call of its own'
      : 'of text in another encoding, you can also ask for fewer lines';
    throw new ActionError(
      'refused',
      `That file${size ? ` of ${size} bytes` : ''} is not UTF-8 text, and a result holds at most ${MAX_BINARY_BYTES} bytes of other content. ${toSave}; ${orElse}.`,
    );
  }
  return { ...file, encoding: 'base64', ...linesOf(part), content: part.bytes.toString('base64') };
}

/** Which lines these are, unless they are the whole file. */
function linesOf({ bytes, firstLine, lastLine, total }: FilePart): JsonObject {
  return bytes.length === total?.bytes ? {} : { start_line: firstLine, end_line: lastLine };
}

function asText(call: Call, part: FilePart, toSave: string): JsonObject {
  const { bytes, lastLine, cut, total } = part;
  if (cut) {
    const next = cut.insideLine ? `start_byte: ${cut.byte}` : `start_line: ${lastLine + 1}`;
    call.suggest(`More follows: call again with ${next}. ${toSave}.`);
  }
  return {
    encoding: 'text',
    ...linesOf(part),
    ...(total && { total_lines: total.lines }),
    ...(cut && { truncated: true }),
    content: bytes.toString(),
  };
}
