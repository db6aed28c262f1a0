import pLimit from 'p-limit';
import {
  ActionError,
  type ApiPath,
  type Call,
  didYouMean,
  fillPath,
  GitLabError,
  type GitLabReply,
  type JsonObject,
  objectsIn,
  paginationOf,
  path,
  quote,
  rowsIn,
} from '../../core/action/index.js';
import { commit, mergeRequest } from '../families/parents.js';
import type { ExpandedDiffs, FileDiff } from '../entities/diff.js';
import type { DiffRefs, MergeRequest } from '../entities/merge-request.js';
import type { Commit } from '../entities/commit.js';
import { type Hunk, parseHunks, type Side } from './hunks.js';

/** A row of GitLab's list of diffs, with what it may leave out filled in. */
export interface ChangedFile extends FileDiff {
  readonly old_path: string;
  readonly new_path: string;
  readonly diff: string;
}

/** GitLab's own page size for diffs. Its limits on diff size apply to a page, so larger pages withhold more. */
export const FILES_PER_PAGE = 30;
const PAGES_AT_ONCE = 6;
/** Each hint compares a name with every path. */
const MAX_HINTS = 5;
/** The collapsed diffs are a courtesy, and must not use up the time that a client waits. */
const EXPAND_LIMIT_MS = 20_000;
const NO_PARENT = '0'.repeat(40);
const NEWLINE = 0x0a;

/** What a merge request or a commit changes. Each part is read from GitLab when first needed, and once. */
export class Changes {
  private allFiles?: Promise<ChangedFile[]>;
  private byName?: FilesByName;
  private expandedFiles?: Promise<FilesByName>;
  private hintsLeft = MAX_HINTS;
  private readonly parsed = new Map<ChangedFile, Hunk[]>();
  private readonly lineCounts = new Map<ChangedFile, number>();

  private constructor(
    readonly call: Call,
    private readonly project: string,
    readonly refs: DiffRefs,
    private readonly paths: { readonly list: ApiPath; readonly expanded?: ApiPath },
  ) {}

  /** Read once for a call and all its steps, so that they place their comments on the same diff. */
  static async ofMergeRequest(call: Call, input: JsonObject): Promise<Changes> {
    return call.once(`changes of ${fillPath(mergeRequest.path, input)}`, async () =>
      Changes.from(call, input, await readMergeRequestOnce(call, input)),
    );
  }

  /** Of a merge request that has been read already. */
  static from(call: Call, input: JsonObject, read: MergeRequest): Changes {
    const at = (tail: string): ApiPath => fillPath(mergeRequest.path + tail, input);
    const refs = diffRefsOf(read);
    if (!refs)
      throw new ActionError('failed', 'GitLab has no diff for this merge request yet. Try again in a few seconds.');
    return new Changes(call, input.project_id as string, refs, { list: at('/diffs'), expanded: at('/changes') });
  }

  static async ofCommit(call: Call, input: JsonObject): Promise<Changes> {
    const read = await call.gitlab.get<Commit>(fillPath(commit.path, input));
    const head_sha = read.id ?? (input.commit_sha as string);
    const parent = read.parent_ids?.[0] ?? NO_PARENT;
    const list = fillPath(`${commit.path}/diff`, { ...input, commit_sha: head_sha });
    return new Changes(call, input.project_id as string, { base_sha: parent, start_sha: parent, head_sha }, { list });
  }

  files(): Promise<ChangedFile[]> {
    return (this.allFiles ??= this.readFiles());
  }

  /** The one of that name that has the side, if any has. */
  async file(name: string, side: Side): Promise<ChangedFile> {
    const named = await this.named(name);
    return named.find((file) => !(side === 'new' ? file.deleted_file : file.new_file)) ?? named[0]!;
  }

  /** By its path, or else by the path that it had before a rename. There are two where a symlink became a file. */
  async named(name: string): Promise<ChangedFile[]> {
    const files = await this.files();
    this.byName ??= indexByName(files);
    const named = this.byName.get(name) ?? this.byName.get(name.trim().replace(/^\.?\//, ''));
    if (named) return named;
    const hint = this.hintsLeft-- > 0 ? hintFor(name, files) : '';
    throw new ActionError(
      'input',
      `${quote(name)} is not among the ${files.length} changed files that GitLab lists.${hint}`,
    );
  }

  /** Also fetches a diff that GitLab collapsed. */
  async diff(file: ChangedFile): Promise<string> {
    if (!isWithheld(file) || file.too_large) return file.diff;
    const expanded = await (this.expandedFiles ??= this.readExpanded().then(indexByName));
    return expanded.get(file.new_path)?.find((one) => !one.deleted_file === !file.deleted_file)?.diff ?? '';
  }

  async hunks(file: ChangedFile): Promise<Hunk[]> {
    let hunks = this.parsed.get(file);
    if (!hunks) {
      hunks = parseHunks(await this.diff(file));
      this.parsed.set(file, hunks);
    }
    return hunks;
  }

  /** The number of lines that the file has after the change. */
  async lineCount(file: ChangedFile): Promise<number> {
    const known = this.lineCounts.get(file);
    if (known !== undefined) return known;
    const { body } = await this.call.gitlab.open({
      method: 'GET',
      reads: true,
      path: path`/projects/${this.project}/repository/files/${file.new_path}/raw`,
      query: { ref: this.refs.head_sha },
    });
    let [count, lastByte] = [0, NEWLINE];
    for await (const chunk of body) {
      for (let at = chunk.indexOf(NEWLINE); at >= 0; at = chunk.indexOf(NEWLINE, at + 1)) count++;
      lastByte = chunk.at(-1) ?? lastByte;
    }
    if (lastByte !== NEWLINE) count++;
    this.lineCounts.set(file, count);
    return count;
  }

  /** Once the first page has told how many there are, the others are read side by side. */
  private async readFiles(): Promise<ChangedFile[]> {
    const limit = pLimit(PAGES_AT_ONCE);
    const readPage = (page: number): Promise<GitLabReply<unknown>> =>
      this.call.gitlab.request({
        method: 'GET',
        reads: true,
        path: this.paths.list,
        query: { page, per_page: FILES_PER_PAGE },
      });
    const files: ChangedFile[] = [];
    for (let pages = [1]; pages.length > 0;) {
      const replies = await Promise.all(pages.map((page) => limit(readPage, page)));
      for (const reply of replies) files.push(...changedFiles(objectsIn(rowsIn(reply))));
      const { next_page, total_pages } = paginationOf(replies.at(-1)!, {});
      const left = next_page > pages.at(-1)! ? Math.max(1, (total_pages ?? 0) - next_page + 1) : 0;
      pages = Array.from({ length: left }, (_, index) => next_page + index);
    }
    return files;
  }

  /** This older route reads from the repository, past the limits of the stored diff. If it fails, they stay withheld. */
  private async readExpanded(): Promise<ChangedFile[]> {
    const { call, paths } = this;
    if (!paths.expanded) return [];
    const read = (signal: AbortSignal): Promise<ExpandedDiffs> =>
      call.gitlab.singleAttempt(signal).get<ExpandedDiffs>(paths.expanded!, { access_raw_diffs: true });
    try {
      return changedFiles((await call.within(EXPAND_LIMIT_MS, read))?.changes ?? []);
    } catch (error) {
      if (error instanceof GitLabError) return [];
      throw error;
    }
  }
}

type FilesByName = ReadonlyMap<string, ChangedFile[]>;

function indexByName(files: ChangedFile[]): FilesByName {
  const byName = new Map<string, ChangedFile[]>();
  for (const file of files) byName.set(file.new_path, [...(byName.get(file.new_path) ?? []), file]);
  for (const file of files) if (!byName.has(file.old_path)) byName.set(file.old_path, [file]);
  return byName;
}

function hintFor(name: string, files: ChangedFile[]): string {
  const paths = files.map((file) => file.new_path);
  const ending = `/${name}`;
  const inFolder = paths.find((full) => full.endsWith(ending));
  return inFolder ? ` Did you mean "${inFolder}"?` : didYouMean(name, paths);
}

/** As it was when the call first read it. */
export async function readMergeRequestOnce(call: Call, input: JsonObject): Promise<MergeRequest> {
  const address = fillPath(mergeRequest.path, input);
  return call.once(`first read of ${address}`, () => call.gitlab.get<MergeRequest>(address));
}

export function diffRefsOf({ diff_refs }: MergeRequest): DiffRefs | undefined {
  const { base_sha, start_sha, head_sha } = diff_refs ?? {};
  return base_sha && start_sha && head_sha ? { base_sha, start_sha, head_sha } : undefined;
}

/** Whether GitLab left the diff out. Before 18.4 GitLab has no flags to tell an empty file from a large one. */
export function isWithheld(file: FileDiff): boolean {
  if (file.diff) return false;
  if (file.collapsed || file.too_large) return true;
  if (file.new_file || file.deleted_file) return file.too_large === undefined;
  return !file.renamed_file && file.a_mode === file.b_mode;
}

function changedFiles(rows: FileDiff[]): ChangedFile[] {
  return rows.map((row) => {
    const new_path = row.new_path ?? row.old_path ?? '';
    return { ...row, new_path, old_path: row.old_path ?? new_path, diff: row.diff ?? '' };
  });
}
