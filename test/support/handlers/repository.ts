// Files, commits and statuses of project 42, as GitLab's handlers treat them.
import { createHash } from 'node:crypto';
import type { StandIn } from '../../../src/stand-in/index.js';

export const HEAD = '3f2a9c1e'.padEnd(40, 'b');

export const pointerTo = (content: string) =>
  `version https://git-lfs.github.com/spec/v1\noid sha256:${createHash('sha256').update(content).digest('hex')}\nsize ${content.length}\n`;

const BASE = '/projects/42/repository';
const missing = (what: string) => ({ status: 404, json: { message: `404 ${what} Not Found` } });
const refused = (message: string) => ({ status: 400, json: { message } });
const nameAt = (path: string, index: number) => decodeURIComponent(path.split('/')[index]);
const isHead = (ref: string) => ref === 'main' || (ref.length >= 4 && HEAD.startsWith(ref));

/** `files` are those of `main`. Those that are also in `lfs` are stored as pointers. */
export function fakeRepository(gitlab: StandIn, files: Record<string, string>, lfs: string[] = []) {
  const state = { files, status: 'pending' };
  const blobOf = (name: string) => (lfs.includes(name) ? pointerTo(files[name]) : files[name]);

  gitlab.on('GET', `${BASE}/files/:name/raw`, ({ path, query }) => {
    const name = nameAt(path, 5);
    if (!isHead((query.ref as string) ?? 'main')) return missing('Commit');
    if (!(name in files)) return missing('File');
    if (query.lfs === 'true' && lfs.includes(name)) return { text: files[name] };
    return { text: blobOf(name), headers: { 'x-gitlab-size': `${Buffer.byteLength(blobOf(name))}` } };
  });
  gitlab.on('HEAD', `${BASE}/files/:name`, ({ path }) => ({
    headers: { 'x-gitlab-size': `${blobOf(nameAt(path, 5)).length}` },
  }));
  gitlab.on('PUT', `${BASE}/files/:name`, ({ path, body }: any) => {
    const name = nameAt(path, 5);
    if (!(name in files)) return refused("A file with this name doesn't exist");
    if (body.last_commit_id && body.last_commit_id !== HEAD) return refused('The file has changed');
    files[name] = Buffer.from(body.content, body.encoding === 'base64' ? 'base64' : 'utf8').toString();
    return { json: { file_path: name, branch: body.branch } };
  });
  gitlab.on('POST', `${BASE}/commits`, ({ body }: any) =>
    body.start_sha && body.start_sha !== HEAD
      ? refused(`Invalid start_sha '${body.start_sha}'`)
      : { status: 201, json: { id: HEAD, short_id: HEAD.slice(0, 8) } },
  );
  gitlab.on('POST', /\/commits\/\w+\/(cherry_pick|revert)$/, ({ body }: any) =>
    body.dry_run ? { json: { dry_run: 'success' } } : { status: 201, json: { id: HEAD } },
  );
  gitlab.on('GET', `${BASE}/commits/:sha`, ({ path }) =>
    isHead(nameAt(path, 5)) ? { json: { id: HEAD } } : missing('Commit'),
  );
  gitlab.on('GET', `${BASE}/commits/:sha/statuses`, ({ path }) => {
    const sha = nameAt(path, 5);
    if (!isHead(sha)) return missing('Commit');
    return { json: sha === HEAD ? [{ id: 1, name: 'lint', status: state.status }] : [] };
  });
  gitlab.on('POST', '/projects/42/statuses/:sha', ({ body }: any) => {
    const event = { pending: 'enqueue', running: 'run' }[body.state];
    if (event && [body.state, 'running'].includes(state.status))
      return refused(
        `Cannot transition status via :${event} from :${state.status} (Reason(s): Status cannot transition via "${event}")`,
      );
    state.status = body.state;
    return { status: 201, json: { id: 1, status: state.status } };
  });

  // Its path was once acme/old.
  gitlab.on('*', '/projects/acme%2Fold*', ({ method, url }) =>
    method === 'GET'
      ? { status: 301, headers: { location: url.replace('acme%2Fold', '42') }, text: '' }
      : { status: 405, json: { message: 'Non GET methods are not allowed for moved projects' } },
  );
  gitlab.on('GET', '/projects/42', { json: { id: 42 } });
  return state;
}
