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
import { type ChangedFile, Changes, diffRefsOf } from '../../actions/diff/changes.js';
import { mergeRequest } from '../../actions/families/parents.js';
import { blockerOf } from '../../actions/merge_request/blockers.js';
import { hasOutdatedPipeline, OUTDATED_PIPELINE } from '../../actions/pipeline/head-pipeline.js';
import type { Thread } from '../../actions/entities/note.js';
import type { Approvals, MergeRequest } from '../../actions/entities/merge-request.js';
import { isOpen, readThreads } from '../../actions/mr_review/read-threads.js';
import { ResultBudget } from './budget.js';
import { type Cursor, digestOf, readCursor, START, writeCursor } from './cursor.js';
import { diffPage, reasonToSetAside } from './diff.js';
import { threadsPage } from './threads.js';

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
  readonly threads?: Thread[];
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
    // First and alone: the diff must never be older than the head that the result names.
    const read = await call.gitlab.get<MergeRequest>(fillPath(mergeRequest.path, input));
    const head_sha = diffRefsOf(read)?.head_sha ?? read.sha ?? '';
    const from = input.cursor ? readCursor(input.cursor, head_sha) : START;
    const parts = await readParts(call, input, read, from);
    if (from === START && (await hasOutdatedPipeline(call.gitlab, input.project_id, read)))
      call.note(OUTDATED_PIPELINE);

    const budget = new ResultBudget(input.max_tokens ?? MAX_TOKENS);
    budget.spend(CLOSING.tokens, CLOSING.bytes);
    const overview = from === START ? overviewOf(read, parts, budget, call) : {};
    const hasShifted = from.passed && from.passed !== digestOf(parts.threads ?? [], from.thread ?? 0);
    if (hasShifted) call.note('A thread was deleted since the page before, so the threads start again.');
    const start = hasShifted ? { ...from, thread: 0 } : from;
    const { next, ...page } = await pageOf(parts, start, { head: head_sha, only: input.files ?? [], budget });

    const next_cursor = next.diff || next.thread !== undefined ? writeCursor(next, head_sha) : undefined;
    if (next_cursor) call.suggest(`More exists: call again with the same parameters and cursor: "${next_cursor}".`);
    call.suggest(
      'Comment with mr_review.submit. Its line is what precedes the bar: 12 or +12, or -7 for a removed line.',
    );
    return { head_sha, ...overview, ...page, next_cursor };
  },
});

export default [reviewContext];

/** Reads side by side. Frames count the finished reads, so their order never varies. */
async function readParts(call: Call, input: JsonObject, read: MergeRequest, from: Cursor): Promise<Parts> {
  const hasDiff = diffRefsOf(read) !== undefined;
  if (!hasDiff) call.note('GitLab has no diff for it yet. If it is new, try again in a few seconds.');
  const changes = from.diff && hasDiff ? Changes.from(call, input, read) : undefined;
  const files = changes?.files();
  const threads = from.thread === undefined ? undefined : readThreads(call, input);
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

function overviewOf(
  read: MergeRequest,
  { approvals, threads = [] }: Parts,
  budget: ResultBudget,
  call: Call,
): JsonObject {
  const approvers = approvals?.approved_by?.flatMap(({ user }) => user?.username ?? []) ?? [];
  const facts = {
    ...pickFields(read, overviewView),
    blocked_by: blockerOf(read),
    approved_by: listed(approvers, 10) || undefined,
    approvals_left: approvals?.approvals_left,
    open_thread_count: threads.filter(isOpen).length,
  };
  budget.take(facts, true);
  if (read.head_pipeline?.status === 'failed') call.suggest('pipeline.diagnose says why its pipeline failed.');

  const whole = read.description ?? '';
  const description = budget.share(SHARES.description).takeText(whole);
  if (description.length < whole.length)
    call.note(
      `The description is cut after ${description.length} of ${whole.length} characters. merge_request.get has it all.`,
    );
  return { ...facts, description };
}

async function pageOf(
  { changes, threads: allThreads = [] }: Parts,
  from: Cursor,
  { head, only, budget }: { head: string; only: string[]; budget: ResultBudget },
): Promise<JsonObject & { next: Cursor }> {
  const allFiles = (await changes?.files()) ?? [];
  const named = new Set<ChangedFile>();
  for (const name of only) for (const file of (await changes?.named(name)) ?? []) named.add(file);
  const isWanted = (file: ChangedFile): boolean => (named.size > 0 ? named.has(file) : !reasonToSetAside(file));
  const aside = from === START && named.size === 0 ? allFiles.filter((file) => !isWanted(file)) : [];
  const set_aside = budget
    .share(SHARES.names)
    .takeNames(aside.map((file) => `${file.new_path} (${reasonToSetAside(file)})`));

  const forLeftOut = budget.reserve(SHARES.names);
  const { threads, next: thread } = threadsPage(allThreads, from.thread ?? 0, {
    head,
    budget: changes ? budget.share(SHARES.threads) : budget,
    atLeastOne: !changes && from !== START,
  });
  const { files, next: diff } =
    changes && from.diff
      ? await diffPage(changes, from.diff, { isWanted, budget, atLeastOne: from !== START && threads.length === 0 })
      : { files: [] };

  const filesLeft = diff ? allFiles.slice(diff.file).filter(isWanted) : [];
  return {
    ...(set_aside.length > 0 && { set_aside }),
    ...(threads.length > 0 && { threads }),
    ...(files.length > 0 && { files }),
    ...(thread !== undefined && { threads_left_out: allThreads.slice(thread).filter(isOpen).length }),
    ...(diff && { files_left_out: forLeftOut.takeNames(filesLeft.map((file) => file.new_path)) }),
    next: { thread, passed: digestOf(allThreads, thread ?? 0), diff },
  };
}
