/** Reading files and trees. */
import { createHash } from 'node:crypto';
import { basename, extname } from 'node:path/posix';
import { contentOf } from '../diffs.js';
import { filesOf, idOf, lastCommitOf, parentsOf, resolve, shaOf } from '../git.js';
import type { Json } from '../json.js';
import { projectOf, showCommit } from '../lookup.js';
import { pageOfRefs } from '../paging.js';
import type { BlobRecord, CommitRecord } from '../records.js';
import type { Reply } from '../reply.js';
import { flag, found, ok, refuse, route, type RouteCall, text } from '../route.js';
import type { ProjectRecord } from '../state.js';
import { blobId, linesOf, markedLines } from '../trees.js';
import { commitAt } from './history.js';

const AT = '/projects/:id/repository';
const LANGUAGES: Record<string, string> = { '.ts': 'TypeScript', '.js': 'JavaScript', '.sh': 'Shell', '.css': 'CSS' };

function fileOf(call: RouteCall): { commit: CommitRecord; path: string; blob: BlobRecord } {
  const [commit, path = ''] = [commitAt(call, text(call, 'ref') ?? 'HEAD'), call.at.path];
  return { commit, path, blob: found(filesOf(commit).get(path), 'File') };
}

function factsOf(call: RouteCall): Json {
  const { commit, path, blob } = fileOf(call);
  return {
    ...{ file_name: basename(path), file_path: path, size: blob.bytes.length, encoding: 'base64' },
    content_sha256: createHash('sha256').update(blob.bytes).digest('hex'),
    ...{ ref: text(call, 'ref') ?? 'HEAD', blob_id: blobId(blob), commit_id: idOf(commit) },
    last_commit_id: idOf(lastCommitOf(projectOf(call), commit, path)),
    execute_filemode: blob.executable === true,
  };
}

const headersOf = (call: RouteCall): Record<string, string> =>
  Object.fromEntries(
    Object.entries(factsOf(call)).map(([name, value]) => [
      `x-gitlab-${name.replaceAll('_', '-')}`,
      encodeURI(String(value)),
    ]),
  );

/** A merge request that was stored with its diff, and no commits, still has its files at its head. */
function fromDiff(call: RouteCall): Reply | undefined {
  const project = projectOf(call);
  const mr = project.mergeRequests.find(({ sha }) => sha === call.params.ref);
  if (!mr || resolve(project, mr.sha)?.files) return undefined;
  const file = project.reviews[mr.iid]?.files.find(({ new_path }) => new_path === call.at.path);
  return { text: contentOf(found(file, 'File')) };
}

/** For each line, the commit that wrote it. */
function origins(project: ProjectRecord, tip: CommitRecord, path: string): CommitRecord[] {
  const commit = lastCommitOf(project, tip, path);
  const parent = parentsOf(project, commit).find((each) => filesOf(each).has(path));
  const earlier = parent ? origins(project, parent, path) : [];
  return markedLines(filesOf(parent).get(path), filesOf(commit).get(path)).flatMap((line) => {
    const origin = line[0] === '+' ? commit : (earlier.shift() ?? commit);
    return line[0] === '-' ? [] : origin;
  });
}

/** Folders first, as GitLab has them. */
function entriesOf(call: RouteCall): { name: string; entry: Json }[] {
  const files = filesOf(commitAt(call, text(call, 'ref') ?? 'HEAD', 'Tree'));
  const folder = (text(call, 'path') ?? '').split('/').filter((part) => part && part !== '.');
  const paths = [...files.keys()].sort().flatMap((path) => {
    const parts = path.split('/');
    if (!folder.every((part, index) => parts[index] === part)) return [];
    const below = parts.map((_part, index) => parts.slice(0, index + 1).join('/')).slice(folder.length);
    return flag(call, 'recursive') ? below : below.slice(0, 1);
  });
  if (folder.length > 0 && paths.length === 0) refuse(404, '404 invalid revision or path Not Found');
  return [...new Set(paths)]
    .sort((a, b) => Number(files.has(a)) - Number(files.has(b)))
    .map((path) => {
      const blob = files.get(path);
      const kind = blob
        ? { id: blobId(blob), type: 'blob', mode: blob.executable ? '100755' : '100644' }
        : { id: shaOf(path), type: 'tree', mode: '040000' };
      return { name: path, entry: { ...kind, name: basename(path), path } };
    });
}

export const files = [
  route(
    `GET ${AT}/files/:path/raw`,
    'ref lfs',
    (call) => fromDiff(call) ?? { bytes: fileOf(call).blob.bytes, headers: headersOf(call) },
  ),

  route(`GET ${AT}/files/:path`, 'ref*', (call) => ({
    json: { ...factsOf(call), content: fileOf(call).blob.bytes.toString('base64') },
    headers: headersOf(call),
  })),

  route(`HEAD ${AT}/files/:path`, 'ref*', (call) => ({ headers: headersOf(call) })),

  route(`GET ${AT}/files/:path/blame`, 'ref* range[start] range[end]', (call) => {
    const { commit, path, blob } = fileOf(call);
    const [start, end] = [Number(text(call, 'range[start]') ?? 1), Number(text(call, 'range[end]') ?? Infinity)];
    const [lines, ranges] = [linesOf(blob), [] as { origin: CommitRecord; lines: unknown[] }[]];
    for (const [index, origin] of origins(projectOf(call), commit, path).entries()) {
      if (index + 1 < start || index + 1 > end) continue;
      if (ranges.at(-1)?.origin !== origin) ranges.push({ origin, lines: [] });
      ranges.at(-1)?.lines.push(lines[index]);
    }
    return ok(ranges.map(({ origin, lines }) => ({ commit: showCommit(call, origin), lines })));
  }),

  route(`GET ${AT}/blobs/:sha/raw`, '', (call) => {
    const blobs = new Set(projectOf(call).history.flatMap((commit) => [...filesOf(commit).values()]));
    const blob = [...blobs].find((each) => blobId(each) === call.at.sha);
    return { bytes: found(blob, 'Blob').bytes };
  }),

  route(`GET ${AT}/tree`, 'path ref recursive page per_page pagination page_token', (call) =>
    pageOfRefs(call, entriesOf(call), ({ entry }) => entry),
  ),

  route('GET /projects/:id/languages', '', (call) => ok(languagesOf(projectOf(call)))),
];

/** In percent of the bytes. */
export function languagesOf(project: ProjectRecord): Record<string, number> {
  const sizes = new Map<string, number>();
  for (const [path, { bytes }] of filesOf(resolve(project))) {
    const language = LANGUAGES[extname(path)];
    if (language) sizes.set(language, (sizes.get(language) ?? 0) + bytes.length);
  }
  const total = [...sizes.values()].reduce((sum, size) => sum + size, 0);
  return Object.fromEntries(
    [...sizes].map(([language, size]) => [language, Math.round((size / total) * 10_000) / 100]),
  );
}
