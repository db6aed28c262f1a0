// Reads a file into memory, unless it is too large.
import { type Call, type GitLabReply, path } from '../../core/action/index.js';
import { expectFile } from '../transfer/download.js';

/** The file, or only its size if that is over the limit. A GET, since GitLab redirects no HEAD to a moved project. */
export async function readUpTo(
  call: Call,
  { project_id, file_path, ref }: { project_id: string; file_path: string; ref: string },
  limit: number,
  lfs?: true,
): Promise<{ content: Buffer | number; headers: GitLabReply<unknown>['headers'] }> {
  const file = path`/projects/${project_id}/repository/files/${file_path}/raw`;
  const reply = await call.gitlab.open({ method: 'GET', reads: true, path: file, query: { ref, lfs } });
  return { content: await bodyUpTo(reply, limit), headers: reply.headers };
}

export async function bodyUpTo(reply: GitLabReply<AsyncIterable<Uint8Array>>, limit: number): Promise<Buffer | number> {
  expectFile(reply);
  const stated = Number(reply.headers['x-gitlab-size'] ?? reply.headers['content-length'] ?? 0);
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of reply.body) {
    size += chunk.length;
    if (size > limit || stated > limit) return Math.max(size, stated || 0);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
