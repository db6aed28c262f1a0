import { createHash, randomBytes } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { buffer, text as readText } from 'node:stream/consumers';
import { projectOf, rowsOf } from '../lookup.js';
import { badParameter, type RouteCall, created, refuse, route } from '../route.js';
import type { UploadRecord } from '../state.js';
import { type KeptUpload, MAX_KEPT_BYTES } from './attachments.js';

const MAX_PART_HEADER_BYTES = 8192;
const MAX_KEPT_UPLOADS = 20;

/** The form's only part, `file`. Its bytes lie between the part's header and the closing boundary. */
async function readFilePart({
  request: { headers, size = 0 },
  file,
}: RouteCall): Promise<Omit<UploadRecord, 'id'> & { bytes?: Buffer }> {
  const boundary = /^multipart\/form-data;.*boundary="?([^";]+)/.exec(headers['content-type'] ?? '')?.[1];
  if (!boundary || !file) badParameter('file is missing');
  const read = (start: number, end: number): Promise<string> =>
    readText(createReadStream(file, { start: Math.max(start, 0), end, encoding: 'latin1' }));

  const [header = ''] = (await read(0, MAX_PART_HEADER_BYTES)).split('\r\n\r\n');
  const filename = /; name="file"; filename="((?:[^"\\]|\\.)+)"/.exec(header)?.[1];
  const tail = await read(size - boundary.length - 8, size);
  const closing = tail.lastIndexOf(`\r\n--${boundary}--`);
  if (!header.startsWith(`--${boundary}\r\n`) || !filename || closing < 0) badParameter('file is invalid');

  const [start, end] = [header.length + 4, size - tail.length + closing];
  const hash = createHash('sha256');
  if (end > start)
    for await (const chunk of createReadStream(file, { start, end: end - 1 })) hash.update(chunk as Buffer);
  const isKept = end > start && end - start <= MAX_KEPT_BYTES;
  const bytes = isKept ? await buffer(createReadStream(file, { start, end: end - 1 })) : undefined;
  return { bytes, filename: Buffer.from(filename, 'latin1').toString(), size: end - start, sha256: hash.digest('hex') };
}

export const uploads = [
  route('POST /projects/:id/uploads', '', async (call) => {
    const project = projectOf(call);
    const { bytes, ...part } = await readFilePart(call);
    if (part.size > call.state.settings.maxAttachmentBytes) refuse(413, '413 Request Entity Too Large');
    const id = ++call.state.lastId;
    const filename = part.filename.replace(/[^\p{L}\p{N}_.+-]/gu, '_');
    project.uploads.push({ ...part, id, filename });

    const image = /^(.*)\.(png|jpe?g|gif|webp)$/i.exec(filename);
    const alt = image?.[1] ?? filename;
    const url = `/uploads/${randomBytes(16).toString('hex')}/${filename}`;
    if (bytes) {
      const kept = rowsOf<KeptUpload>(call.state, project, 'kept uploads');
      if (kept.push({ url, bytes }) > MAX_KEPT_UPLOADS) kept.shift();
    }
    const markdown = `${image ? '!' : ''}[${alt}](${url})`;
    return created({ id, alt, url, full_path: `/-/project/${project.id}${url}`, markdown });
  }),
];
