import {
  ActionError,
  type ApiPath,
  type Call,
  didYouMean,
  fillPath,
  GitLabError,
  type JsonObject,
  path,
  quote,
} from '../../core/action/index.js';
import { commit, mergeRequest } from '../families/parents.js';
import type { ExpandedDiffs, FileDiff } from '../entities/diff.js';
import type { DiffRefs, MergeRequest } from '../entities/merge-request.js';
import type { Commit } from '../entities/commit.js';
import { type Hunk, parseHunks, type Side } from './hunks.js';
import { PagedList } from './paged-list.js';
import { isWithheld } from './withheld.js';

/** A row of GitLab's list of diffs, with what it may leave out filled in. */
export interface ChangedFile extends FileDiff {
  readonly old_path: string;
  readonly new_path: string;
  readonly diff: string;
}

/** GitLab's own page size for diffs. Its limits on diff size apply to a page, so larger pages withhold more. */
export const FILES_PER_PAGE = 30;
/** Each hint compares a name with every path. */
const MAX_HINTS = 5;
/** The collapsed diffs are a courtesy, and must not use up the time that a client waits. */
const EXPAND_LIMIT_MS = 20_000;
const NO_PARENT = '0'.repeat(40);
const NEWLINE = 0x0a;

/** What a merge request or a commit changes. Each part is read from GitLab when first needed, and once. */
export class Changes {
  private index?: { readonly count: number; readonly byName: FilesByName };
  private expandedFiles?: Promise<FilesByName>;
  private hintsLeft = MAX_HINTS;
  private readonly parsed = new Map<ChangedFile, Hunk[]>();
  private readonly lineCounts = new Map<ChangedFile, Promise<number>>();

  private constructor(
    readonly call: Call,
    private readonly project: string,
    readonly refs: DiffRefs,
    readonly list: PagedList<ChangedFile>,
    private readonly expandedPath?: ApiPath,
  ) {}

  /** Read once for a call and all its steps, so that they place their comments on the same diff. */
  static async ofMergeRequest(call: Call, input: JsonObject): Promise<Changes> {
    return call.once(`changes of ${fillPath(mergeRequest.path, input)}`, async () =>
      Changes.from(call, input, await readMergeRequestOnce(call, input)),
    );
  }

  /** Of a merge request that has been read already. */
  static from(call: Call, input: JsonObject, read: MergeRequest, list = fileListOf(call, input)): Changes {
    const refs = diffRefsOf(read);
    if (!refs)
      throw new ActionError('failed', 'GitLab has no diff for this merge request yet. Try again in a few seconds.');
    return new Changes(call, input.project_id as string, refs, list, fillPath(`${mergeRequest.path}/changes`, input));
  }

  static async ofCommit(call: Call, input: JsonObject): Promise<Changes> {
    const read = await call.gitlab.get<Commit>(fillPath(commit.path, input));
    const head_sha = read.id ?? (input.commit_sha as string);
    const parent = read.parent_ids?.[0] ?? NO_PARENT;
    const list = filesAt(call, fillPath(`${commit.path}/diff`, { ...input, commit_sha: head_sha }));
    return new Changes(call, input.project_id as string, { base_sha: parent, start_sha: parent, head_sha }, list);
  }

  /** The one of that name that has the side, if any has. */
  async file(name: string, side: Side): Promise<ChangedFile> {
    const named = await this.named(name);
    return named.find((file) => !(side === 'new' ? file.deleted_file : file.new_file)) ?? named[0]!;
  }

  /** By its path, or else by the path that it had before a rename. There are two where a symlink became a file. */
  async named(name: string): Promise<ChangedFile[]> {
    const { list } = this;
    const lookUp = (): ChangedFile[] | undefined => {
      if (this.index?.count !== list.rows.length)
        this.index = { count: list.rows.length, byName: indexByName(list.rows) };
      return this.index.byName.get(name) ?? this.index.byName.get(plainPath(name));
    };
    // A later file may have taken a name that was given up, and the last one read may be the first of two.
    const isCertain = (file?: ChangedFile): boolean =>
      [name, plainPath(name)].some((each) => each === file?.new_path) && file !== list.rows.at(-1);
    while (list.hasMore && !isCertain(lookUp()?.[0])) await list.readMore();
    const named = lookUp();
    if (named) return named;
    const files = list.rows;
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
  lineCount(file: ChangedFile): Promise<number> {
    if (!this.lineCounts.has(file)) this.lineCounts.set(file, this.countLines(file));
    return this.lineCounts.get(file)!;
  }

  private async countLines(file: ChangedFile): Promise<number> {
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
    return lastByte === NEWLINE ? count : count + 1;
  }

  /** This older route reads from the repository, past the limits of the stored diff. If it fails, they stay withheld. */
  private async readExpanded(): Promise<ChangedFile[]> {
    const { call, expandedPath } = this;
    if (!expandedPath) return [];
    const read = (signal: AbortSignal): Promise<ExpandedDiffs> =>
      call.gitlab.singleAttempt(signal).get<ExpandedDiffs>(expandedPath, { access_raw_diffs: true });
    try {
      return (await call.within(EXPAND_LIMIT_MS, read))?.changes?.map(changedFile) ?? [];
    } catch (error) {
      if (error instanceof GitLabError) return [];
      throw error;
    }
  }
}

/** The files that a merge request changes, from a position on. */
export function fileListOf(call: Call, input: JsonObject, start = 0): PagedList<ChangedFile> {
  return filesAt(call, fillPath(`${mergeRequest.path}/diffs`, input), start);
}

function filesAt(call: Call, path: ApiPath, start = 0): PagedList<ChangedFile> {
  return new PagedList(call.gitlab, { path, perPage: FILES_PER_PAGE, rowOf: changedFile }, start);
}

/** `./src/a.ts` as `src/a.ts`. */
export function plainPath(name: string): string {
  return name.trim().replace(/^\.?\//, '');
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

function changedFile(row: FileDiff): ChangedFile {
  const new_path = row.new_path ?? row.old_path ?? '';
  return { ...row, new_path, old_path: row.old_path ?? new_path, diff: row.diff ?? '' };
}
