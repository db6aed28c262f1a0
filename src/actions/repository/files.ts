import {
  type Action,
  type ActionInfo,
  type Call,
  confirmAny,
  defineAction,
  fields,
  flag,
  type GitLabReply,
  hasStatus,
  inProject,
  integer,
  type JsonObject,
  pickFields,
  requestFor,
  rest,
  text,
} from '../../core/action/index.js';
import { contentAction, saveAction } from '../transfer/content-action.js';
import type { BlameRange } from '../entities/commit.js';
import { numericId } from '../params/lookups.js';
import { isLfsPointer } from '../transfer/lfs.js';
import { fileLossOf, storedFile } from './file-loss.js';
import {
  checkedContent,
  commitParams,
  inFile,
  lastCommitOf,
  lastCommitParam,
  newContentParams,
  refParam,
  startsBranch,
} from './params.js';

type About = Omit<ActionInfo, 'kind'>;

const FILE = '/projects/:project_id/repository/files/:file_path';
const DEFAULT_BRANCH = 'HEAD';
const BLAME_LINES = 200;

const atRef = { ...inFile, ref: refParam };
const writeParams = { ...inFile, ...commitParams, ...newContentParams, content: newContentParams.content.required() };

function metadataIn(headers: GitLabReply<unknown>['headers']): JsonObject {
  const header = (name: string): string | undefined => headers[`x-gitlab-${name}`];
  return {
    size: header('size') && Number(header('size')),
    blob_id: header('blob-id'),
    commit_id: header('commit-id'),
    last_commit_id: header('last-commit-id'),
    content_sha256: header('content-sha256'),
    execute_filemode: header('execute-filemode') && header('execute-filemode') === 'true',
  };
}

// The raw routes stream. The JSON ones would hold the whole file in memory, as base64.
const RAW_FILE = `GET ${FILE}/raw` as const;
const RAW_BLOB = 'GET /projects/:project_id/repository/blobs/:sha/raw';

const inBlob = { ...inProject, sha: text("The blob's id").required() };
const keepPointer = flag('False saves a Git LFS pointer as it is');

const saveFile = saveAction({
  id: 'repository.file_download',
  tool: 'gitlab_file_download',
  description: "Save a file of the repository to the server's disk, from Git LFS too.",
  keywords: 'binary local',
  uses: ['repository.file_get'],
  route: RAW_FILE,
  params: { ...atRef, lfs: keepPointer },
  defaults: { lfs: true },
});

const saveBlob = saveAction({
  id: 'repository.blob_download',
  description: "Save a Git blob to the server's disk, by its SHA.",
  uses: ['repository.blob'],
  route: RAW_BLOB,
  params: { ...inBlob, lfs: keepPointer.notSent() },
});

function readFile(about: About): Action {
  const action = contentAction({
    ...about,
    route: RAW_FILE,
    savedBy: saveFile,
    params: { ...atRef, lfs: flag('False gives a Git LFS pointer as it is') },
    defaults: { lfs: true },
    about: (headers, { file_path }) => ({ file_path, ...pickFields(metadataIn(headers), ['last_commit_id']) }),
  });
  return { ...action, run: async (input, call) => withCaveats((await action.run(input, call)) as JsonObject, call) };
}

/** Says so where `content` is not the file, since it may be written back as if it were. */
function withCaveats(file: JsonObject, call: Call): JsonObject {
  const { start_line, end_line, total_lines, content } = file as Record<string, string | undefined>;
  if (start_line !== undefined) {
    const lines = `lines ${start_line} to ${end_line}${total_lines ? ` of ${total_lines}` : ''}`;
    call.note(`This is only a part of the file (${lines}). An update replaces the whole file, so it needs all parts.`);
  } else if (isLfsPointer(content ?? '')) call.note('This is a Git LFS pointer, not the content of the file.');
  return file;
}

const readBlob = (about: About): Action =>
  contentAction({ ...about, route: RAW_BLOB, params: inBlob, savedBy: saveBlob });

function readMetadata(about: About): Action {
  const endpoint = { kind: 'read', route: `HEAD ${FILE}`, params: atRef } as const;
  return defineAction({
    ...about,
    ...endpoint,
    rest: { route: endpoint.route },
    async run(input, call) {
      const head = (project_id: unknown): Promise<GitLabReply<unknown>> =>
        call.gitlab.request(requestFor(endpoint, { ref: DEFAULT_BRANCH, ...input, project_id }));
      const { headers } = await head(input.project_id).catch(async (error: unknown) => {
        // GitLab redirects only a GET from a moved project's old path.
        if (!hasStatus(error, 405)) throw error;
        return head(await numericId(call, 'projects', input.project_id));
      });
      return { file_path: input.file_path, ...metadataIn(headers) };
    },
  });
}

/** Gives each run of lines its line number, and its commit a title in place of the whole message. */
function numbered(ranges: BlameRange[] | undefined, firstLine: number): unknown {
  if (!Array.isArray(ranges)) return ranges;
  let next = firstLine;
  return ranges.map((range) => {
    const start_line = next;
    next += range.lines?.length ?? 0;
    return { ...range, start_line, title: range.commit?.message?.split('\n', 1)[0] };
  });
}

export const files = [
  readFile({
    id: 'repository.file_get',
    tool: 'gitlab_file_get',
    everyday: true,
    description: 'Read a file of the repository, or some of its lines. Text comes as text, anything else as base64.',
    keywords: 'contents show open cat view source code readme download as it was at tag version',
  }),
  readFile({
    id: 'repository.file_raw',
    tool: 'gitlab_file_raw',
    description: 'Another name for repository.file_get.',
    uses: ['repository.file_get'],
  }),
  readBlob({
    id: 'repository.blob',
    description: 'Read a Git blob by its SHA, which repository.tree gives with fields: ["id"].',
    keywords: 'object',
    uses: ['repository.file_get'],
  }),
  readBlob({ id: 'repository.raw_blob', description: 'Another name for repository.blob.', uses: ['repository.blob'] }),
  saveFile,
  saveBlob,
  readMetadata({
    id: 'repository.file_metadata',
    tool: 'gitlab_file_metadata',
    description: "Get a file's size, SHA-256 and last commit, without its content.",
    keywords: 'exists stat checksum big large',
  }),
  readMetadata({
    id: 'repository.file_raw_metadata',
    tool: 'gitlab_file_raw_metadata',
    description: 'Another name for repository.file_metadata.',
    uses: ['repository.file_metadata'],
  }),
  rest({
    id: 'repository.file_blame',
    tool: 'gitlab_file_blame',
    kind: 'read',
    description: 'Show who last changed each line of a file, and in which commit.',
    keywords: 'annotate author wrote modified',
    uses: ['repository.file_get'],
    route: `GET ${FILE}/blame`,
    params: {
      ...atRef,
      range_start: integer('First line', { minimum: 1 }).notSent(),
      range_end: integer(`Last line; default with range_start: ${BLAME_LINES} lines`, { minimum: 1 }).notSent(),
    },
    // GitLab wants both ends of a range, or none.
    prepare: ({ ref = DEFAULT_BRANCH, range_start, range_end }) => {
      const start = range_start ?? 1;
      return { ref, range: (range_start ?? range_end) && { start, end: range_end ?? start + BLAME_LINES - 1 } };
    },
    reshape: (ranges: BlameRange[] | undefined, { range_start = 1 }) => numbered(ranges, range_start),
    list: 'ranges',
    paging: 'none',
    show: fields('start_line commit.id commit.author_name commit.authored_date title lines'),
  }),
  rest({
    id: 'repository.file_create',
    tool: 'gitlab_file_create',
    kind: 'write',
    description: 'Add one new file to a branch, in a commit of its own.',
    keywords: 'write upload',
    usesWith: startsBranch,
    route: `POST ${FILE}`,
    params: writeParams,
    prepare: (input) => ({ content: checkedContent(input) }),
  }),
  rest({
    id: 'repository.file_update',
    tool: 'gitlab_file_update',
    kind: 'write',
    description:
      'Replace the whole content of one existing file, in a commit of its own. For a part of it, use repository.edit.',
    keywords: 'edit change modify write fix line patch overwrite',
    usesWith: startsBranch,
    route: `PUT ${FILE}`,
    params: { ...writeParams, ...lastCommitParam },
    confirms: true,
    replaces: async (input, call) => ({ content: (await storedFile(call, input))?.toString() }),
    async prepare(input, call) {
      const content = checkedContent(input) ?? '';
      const ref = input.start_branch ?? input.branch;
      const lastCommit = await lastCommitOf(call, input.project_id, input);
      await confirmAny(call, [await fileLossOf(call, { ...input, content, ref, keepsLfs: true })]);
      return { content, ...lastCommit };
    },
  }),
  rest({
    id: 'repository.file_delete',
    tool: 'gitlab_file_delete',
    kind: 'destructive',
    description: 'Delete one file from a branch, in a commit of its own.',
    keywords: 'stray',
    usesWith: startsBranch,
    route: `DELETE ${FILE}`,
    params: { ...inFile, ...commitParams, ...lastCommitParam },
    prepare: (input, call) => lastCommitOf(call, input.project_id, input),
  }),
];
