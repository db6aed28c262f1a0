import {
  bounded,
  type Call,
  defineAction,
  fields,
  fillPath,
  GitLabError,
  inMergeRequest,
  type JsonObject,
  list,
  listed,
  pickFields,
  text,
} from '../../core/action/index.js';
import { type ChangedFile, Changes, diffRefsOf, fileListOf } from '../../actions/diff/changes.js';
import type { PagedList } from '../../actions/diff/paged-list.js';
import { mergeRequest } from '../../actions/families/parents.js';
import { blockerOf } from '../../actions/merge_request/blockers.js';
import { hasOutdatedPipeline, OUTDATED_PIPELINE } from '../../actions/pipeline/head-pipeline.js';
import type { Thread } from '../../actions/entities/note.js';
import type { Approvals, MergeRequest } from '../../actions/entities/merge-request.js';
import { isOpen } from '../../actions/mr_review/read-threads.js';
import { fittedDescription, ResultBudget } from '../result-budget.js';
import { type Cursor, readCursor, refuseIfHeadMoved, START, writeCursor } from './cursor.js';
import { diffPage } from './diff.js';
import { filesNotShown, OVERVIEW_FILES, selectionOf } from './selection.js';
import { readThreadsFrom, threadsPage } from './threads.js';

const MAX_TOKENS = 12_000;
/** Room for what is added last: the cursor, counts, warnings and next steps. */
const CLOSING = { tokens: 200, bytes: 800 };
/** The most that each may take of what is left, so that the diff gets its turn. */
const SHARES = { description: 0.25, names: 0.05, threads: 0.3 };

const overviewView = fields(`
  iid title state draft author.username source_branch target_branch web_url detailed_merge_status has_conflicts
  head_pipeline.id head_pipeline.status`);

interface Parts {
  readonly changes?: Changes;
  readonly threads?: PagedList<Thread>;
  readonly approvals?: Approvals;
}

const reviewContext = defineAction({
  id: 'merge_request.review_context',
  tool: 'gitlab_mr_review_context',
  kind: 'read',
  description:
    'Get all that a code review of a merge request needs in one call: description, what blocks the merge, pipeline, open threads, and the diff with line numbers for mr_review.submit.',
  keywords: 'summarize look over changes pull request review bundle diff threads approvals everything',
  uses: ['merge_request.get', 'merge_request.approval_config', 'mr_review.changes_get', 'mr_review.discussion_list'],
  params: {
    ...inMergeRequest,
    max_tokens: bounded(`Default ${MAX_TOKENS}`, 1000, MAX_TOKENS),
    cursor: text('next_cursor of the call before'),
    files: list(text(), 'Only these paths, even if set aside'),
  },
  async run(input, call) {
    call.progress.report({ progress: 1, message: `Reading merge request !${input.merge_request_iid}` });
    const from = input.cursor ? readCursor(input.cursor) : START;
    const files = from.file && fileListOf(call, input, from.file.position);
    // The diff must never be older than the head that the result names. Only a cursor shows that it cannot be.
    const [read] = await Promise.all([
      call.gitlab.get<MergeRequest>(fillPath(mergeRequest.path, input)),
      from !== START && files?.at(0),
    ]);
    const head_sha = diffRefsOf(read)?.head_sha ?? read.sha ?? '';
    if (input.cursor) refuseIfHeadMoved(input.cursor, head_sha);
    const [parts, isOutdated] = await Promise.all([
      readParts(call, input, read, from, files),
      from === START && hasOutdatedPipeline(call.gitlab, input.project_id, read),
    ]);
    if (isOutdated) call.note(OUTDATED_PIPELINE);

    const budget = new ResultBudget(input.max_tokens ?? MAX_TOKENS);
    budget.spend(CLOSING.tokens, CLOSING.bytes);
    const overview = from === START ? overviewOf(read, parts, budget, call) : {};
    const { next, ...page } = await pageOf(parts, from, { head: head_sha, only: input.files ?? [], budget });

    const next_cursor = next.file || next.thread ? writeCursor(next, head_sha) : undefined;
    if (next_cursor) call.suggest(`More exists: call again with the same parameters and cursor: "${next_cursor}".`);
    call.suggest(
      'Comment with mr_review.submit. Its line is what precedes the bar: 12 or +12, or -7 for a removed line.',
    );
    return { head_sha, ...overview, ...page, next_cursor };
  },
});

export default [reviewContext];

/** Reads side by side. Frames count the finished reads, so their order never varies. */
async function readParts(
  call: Call,
  input: JsonObject,
  read: MergeRequest,
  from: Cursor,
  list?: PagedList<ChangedFile>,
): Promise<Parts> {
  const hasDiff = diffRefsOf(read) !== undefined;
  if (!hasDiff) call.note('GitLab has no diff for it yet. If it is new, try again in a few seconds.');
  const changes = list && hasDiff ? Changes.from(call, input, read, list) : undefined;
  const files = changes?.list.readTo(from === START && !input.files ? OVERVIEW_FILES : 1);
  const threads = from.thread && readThreadsFrom(call, input, from.thread);
  const approvals =
    from === START
      ? call.gitlab.get<Approvals>(fillPath(`${mergeRequest.path}/approvals`, input)).catch((error: unknown) => {
          if (!(error instanceof GitLabError)) throw error;
          call.note(`The approvals could not be read (${error.fault.status ?? 'no answer'}).`);
          return undefined;
        })
      : undefined;

  const reads = [files, threads, approvals].filter((one) => one !== undefined);
  const parts = reads.length + 1;
  let done = 0;
  const count = (): void => {
    done++;
    call.progress.report({ progress: 1 + done, total: 1 + parts, message: `Read ${done} of ${parts} parts` });
  };
  count();
  await Promise.all(reads.map((one) => one.then(count)));

  if (read.changes_count?.endsWith('+'))
    call.note('It changes more files than GitLab will list. The others are missing here.');
  return { changes, threads: await threads, approvals: await approvals };
}

function overviewOf(read: MergeRequest, { approvals, threads }: Parts, budget: ResultBudget, call: Call): JsonObject {
  const approvers = approvals?.approved_by?.flatMap(({ user }) => user?.username ?? []) ?? [];
  const facts = {
    ...pickFields(read, overviewView),
    blocked_by: blockerOf(read),
    approved_by: listed(approvers, 10) || undefined,
    approvals_left: approvals?.approvals_left,
    open_thread_count: threads?.rows.filter(isOpen).length,
  };
  budget.take(facts, true);
  if (read.head_pipeline?.status === 'failed') call.suggest('pipeline.diagnose says why its pipeline failed.');

  const room = budget.share(SHARES.description);
  const description = fittedDescription(call, read.description ?? '', room, 'merge_request.get');
  return { ...facts, description };
}

async function pageOf(
  { changes, threads: list }: Parts,
  from: Cursor,
  { head, only, budget }: { head: string; only: string[]; budget: ResultBudget },
): Promise<JsonObject & { next: Cursor }> {
  const isFirst = from === START;
  const forNames = budget.reserve(SHARES.names);
  const {
    threads,
    next: thread,
    leftOut,
  } = list
    ? threadsPage(list, {
        head,
        budget: changes ? budget.share(SHARES.threads) : budget,
        atLeastOne: !changes && !isFirst,
      })
    : { threads: [] };
  const threadsPart = { ...(threads.length > 0 && { threads }), ...(thread && { threads_left_out: leftOut }) };
  if (!changes || !from.file) return { ...threadsPart, next: { thread } };

  const selection = await selectionOf(changes, only, from.file);
  const atLeastOne = !isFirst && threads.length === 0;
  const { files, next: file } = await diffPage(changes, from.file, { selection, budget, atLeastOne });
  return {
    ...threadsPart,
    ...(files.length > 0 && { files }),
    ...filesNotShown(changes, selection, { isFirst, next: file, budget: forNames }),
    next: { thread, file },
  };
}
