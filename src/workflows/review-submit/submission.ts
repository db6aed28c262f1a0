import {
  type Action,
  ActionError,
  type ApiPath,
  type Call,
  fillPath,
  inMergeRequest,
  type InputOf,
  type JsonObject,
  listed,
  MAY_HAVE_SUCCEEDED,
  type StepFunctions,
} from '../../core/action/index.js';
import { diffRefsOf } from '../../actions/diff/changes.js';
import type { DiffLocation } from '../../actions/diff/position.js';
import reviewActions from '../../actions/mr_review/index.js';
import { mergeRequest } from '../../actions/families/parents.js';
import { createDraft, publishAllDrafts, publishDraft } from '../../actions/mr_review/drafts.js';
import { hasRequestedChanges, requestChanges } from '../../actions/mr_review/request-changes.js';
import { approve } from '../../actions/merge_request/approvals.js';
import type { Note } from '../../actions/entities/note.js';
import type { User } from '../../actions/entities/user.js';
import type { Approvals, MergeRequest } from '../../actions/entities/merge-request.js';
import type { Item } from './items.js';
import {
  type FirstNote,
  type Matcher,
  readDrafts,
  readOwnNotes,
  readReviewState,
  type ReviewState,
} from './review-state.js';

type NewComment = InputOf<typeof inMergeRequest> & { body: string };

/** These come from families, which export no single action. */
const actionOf = <Input extends object>(id: string): Action<Input> =>
  reviewActions.find((action) => action.id === id) as Action<Input>;

export const REVIEW_STEPS = {
  startThread: actionOf<NewComment & DiffLocation>('mr_review.discussion_create'),
  createNote: { action: actionOf<NewComment>('mr_review.note_create'), onlyWith: 'summary' },
  createDraft,
  publishDraft,
  publishAllDrafts,
  approve: { action: approve, onlyWith: 'approve' },
  requestChanges: { action: requestChanges, onlyWith: 'request_changes' },
} as const;

export interface ReviewPlan {
  readonly input: InputOf<typeof inMergeRequest>;
  readonly head: string;
  readonly items: Item[];
  /** False where GitLab's drafts cannot have a place in the diff. */
  readonly asDrafts: boolean;
  readonly approve: boolean;
  readonly requestChanges: boolean;
  readonly user: Promise<User>;
  readonly matcher: Matcher;
}

export class HeadMoved extends ActionError {
  constructor(reviewed: string, current: string, outcome = '') {
    super(
      'refused',
      `The head is now ${current}, not ${reviewed}.${outcome} Review it again with merge_request.review_context.`,
    );
  }
}

/**
 * Writes a checked review. The comments are drafts first, so that nobody sees some while others can still fail.
 * The summary is a plain note: a published draft is a thread, which would block the merge until it is resolved.
 */
export class Submission {
  private readonly comments: Item[];
  private readonly summary?: Item;
  /** Whether the verdict stood already when the review was read back. */
  private hadVerdict?: boolean;
  private hasDrafts = false;

  constructor(
    private readonly call: Call,
    private readonly steps: StepFunctions<typeof REVIEW_STEPS>,
    private readonly plan: ReviewPlan,
  ) {
    this.comments = plan.items.filter(({ draft }) => draft.file !== undefined);
    this.summary = plan.items.find(({ draft }) => draft.file === undefined);
  }

  async run(before: ReviewState): Promise<JsonObject> {
    const { comments, summary } = this;
    const { items, matcher, approve, requestChanges, head } = this.plan;
    const already = matcher.published(before);
    const open = items.filter(({ key }) => !already.has(key));
    const openComments = open.filter((item) => item !== summary);
    this.report(0, 'Checked the review');
    try {
      const threads = openComments.length > 0 ? await this.writeComments(openComments, before) : already;
      if (comments.length > 0) this.report(2 * comments.length, `Published ${comments.length} of ${comments.length}`);
      // Writing comments has checked the head.
      if (open.length > 0 && openComments.length === 0) await this.checkHead();
      const summaryId = summary && (already.get(summary.key)?.id ?? (await this.postSummary(summary)));
      if (summary) this.report(2 * comments.length + 1, 'Posted the summary');
      if (approve) await this.approve();
      if (requestChanges) await this.requestChanges();
      return {
        head_sha: head,
        published: open.length,
        ...(open.length < items.length && { already_published: items.length - open.length }),
        approved: approve,
        ...(requestChanges && { requested_changes: true }),
        threads: comments.map(({ label, key }) => ({ on: label, discussion_id: threads.get(key)?.discussion_id })),
        summary_note_id: summaryId,
      };
    } catch (error) {
      throw error instanceof ActionError && !this.call.signal.aborted ? await this.withCurrentState(error) : error;
    }
  }

  private async writeComments(open: Item[], before: ReviewState): Promise<Map<string, FirstNote>> {
    if (this.plan.asDrafts) await this.publish(await this.draft(open, before));
    else await this.startThreads(open);
    return this.verify(this.comments);
  }

  /** Gives the id of its note. GitLab answers with the note only once that is stored, so that needs no read. */
  private async postSummary({ body, key }: Item): Promise<number> {
    const { id }: Partial<Note> = await this.steps.createNote({ ...this.plan.input, body });
    return id ?? (await this.verify(this.plan.items)).get(key)!.id;
  }

  private async startThreads(open: Item[]): Promise<void> {
    await this.checkHead();
    const { length } = this.comments;
    let done = length - open.length;
    for (const { draft, body } of open) {
      const { file, line, end_line, side } = draft;
      await this.steps.startThread({ ...this.plan.input, file, line, end_line, side, body });
      this.report(length + ++done, `Published ${done} of ${length}`);
    }
  }

  private async checkHead(): Promise<void> {
    const head = diffRefsOf(await this.call.gitlab.get<MergeRequest>(this.at('')))?.head_sha ?? 'unknown';
    if (head !== this.plan.head) throw new HeadMoved(this.plan.head, head);
  }

  /** One after the other, since GitLab publishes them in the order of their ids. */
  private async draft(open: Item[], before: ReviewState): Promise<number[]> {
    const drafted = this.plan.matcher.drafted(before.drafts);
    const create = async ({ draft }: Item): Promise<number> => {
      const { id } = await this.steps.createDraft({ ...this.plan.input, ...draft });
      if (id) return Number(id);
      throw new ActionError('gitlab', `GitLab did not return the new draft. ${MAY_HAVE_SUCCEEDED}`);
    };
    const ids: number[] = [];
    const { length } = this.comments;
    for (const item of open) {
      ids.push(drafted.get(item.key) ?? (await create(item)));
      this.hasDrafts = true;
      const done = length - open.length + ids.length;
      this.report(done, `Drafted ${done} of ${length}`);
    }
    return ids;
  }

  private async publish(ids: number[]): Promise<void> {
    const { call, plan } = this;
    const [drafts] = await Promise.all([readDrafts(call, plan.input), this.checkHead()]);

    const others = drafts.map(({ id }) => id).filter((id) => !ids.includes(id));
    if (others.length === 0) return void (await this.steps.publishAllDrafts(plan.input));

    // Publishing at once would take the user's other drafts along.
    call.note(`Your other drafts (${listed(others.map(String), 20)}) stay unpublished, so these went out one by one.`);
    const { length } = this.comments;
    let done = length - ids.length;
    for (const id of ids) {
      await this.steps.publishDraft({ ...plan.input, note_id: id });
      this.report(length + ++done, `Published ${done} of ${length}`);
    }
  }

  /** GitLab answers 204 even where it could not make a note of a draft, and drops the draft. */
  private async verify(items: Item[]): Promise<Map<string, FirstNote>> {
    const { input, user, matcher } = this.plan;
    const [notes, hadVerdict] = await Promise.all([readOwnNotes(this.call, input, user), this.hasVerdict()]);
    this.hadVerdict = hadVerdict;
    const published = matcher.published({ notes });
    if (items.every(({ key }) => published.has(key))) return published;
    throw new ActionError('gitlab', 'GitLab accepted the review, but does not show all of it.');
  }

  private async approve(): Promise<void> {
    if (!(this.hadVerdict ?? (await this.hasVerdict())))
      await this.steps.approve({ ...this.plan.input, sha: this.plan.head });
    this.report(this.lastStep, 'Approved');
  }

  private async requestChanges(): Promise<void> {
    if (!(this.hadVerdict ?? (await this.hasVerdict()))) await this.steps.requestChanges(this.plan.input);
    this.report(this.lastStep, 'Requested changes');
  }

  private async hasVerdict(): Promise<boolean> {
    const { approve, requestChanges, input } = this.plan;
    return approve ? this.hasApproved() : requestChanges && hasRequestedChanges(this.call, input);
  }

  private async hasApproved(): Promise<boolean> {
    const [{ id }, { approved_by }] = await Promise.all([
      this.plan.user,
      this.call.gitlab.get<Approvals>(this.at('/approvals')),
    ]);
    return (approved_by ?? []).some(({ user }) => user?.id === id);
  }

  /** A write that failed may have taken effect, so this reads back what there is. */
  private async withCurrentState(error: ActionError): Promise<ActionError> {
    const { input, user, matcher, items, approve } = this.plan;
    const stands = await Promise.all([readReviewState(this.call, input, user), approve && this.hasApproved()]).then(
      ([standing, approved]) => [
        ...matcher.describe(items, standing),
        ...(approve ? [approved ? 'Approved.' : 'Not approved.'] : []),
      ],
      () => ['What stands could not be read back: any part may be a draft, or published.'],
    );
    const next =
      error instanceof HeadMoved
        ? this.hasDrafts && 'These drafts are about the old head: discard them with mr_review.draft_note_delete.'
        : `${error.kind === 'refused' ? 'Once that is allowed, the' : 'The'} same call again finishes the review, and repeats nothing.`;
    return new ActionError(error.kind, [error.message, ...stands, next].filter(Boolean).join('\n'));
  }

  /** Each comment counts once as a draft and once when published. Then come the summary and the verdict. */
  private get lastStep(): number {
    return this.comments.length + this.plan.items.length + Number(this.plan.approve || this.plan.requestChanges);
  }

  /** The check takes the first two frames. */
  private report(step: number, message: string): void {
    this.call.progress.report({ progress: 2 + step, total: 2 + this.lastStep, message });
  }

  private at(tail: string): ApiPath {
    return fillPath(mergeRequest.path + tail, this.plan.input);
  }
}
