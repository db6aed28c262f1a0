import {
  ActionError,
  type ApiPath,
  type Call,
  fillPath,
  inMergeRequest,
  type InputOf,
  type JsonObject,
  listed,
  type StepFunctions,
} from '../../core/action/index.js';
import { diffRefsOf } from '../../actions/diff/changes.js';
import { mergeRequest } from '../../actions/families/parents.js';
import { createDraft, publishAllDrafts, publishDraft } from '../../actions/mr_review/drafts.js';
import { approve } from '../../actions/merge_request/approvals.js';
import type { User } from '../../actions/entities/user.js';
import type { Approvals, MergeRequest } from '../../actions/entities/merge-request.js';
import type { Item } from './items.js';
import { type FirstNote, type Matcher, readDrafts, readReviewState, type ReviewState } from './review-state.js';

export const REVIEW_STEPS = {
  createDraft,
  publishDraft,
  publishAllDrafts,
  approve: { action: approve, onlyWith: 'approve' },
} as const;

export interface ReviewPlan {
  readonly input: InputOf<typeof inMergeRequest>;
  readonly head: string;
  readonly items: Item[];
  readonly approve: boolean;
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

/** Writes a checked review: as drafts first, so that nobody sees a part of it while the rest can still fail. */
export class Submission {
  constructor(
    private readonly call: Call,
    private readonly steps: StepFunctions<typeof REVIEW_STEPS>,
    private readonly plan: ReviewPlan,
  ) {}

  async run(before: ReviewState): Promise<JsonObject> {
    const { items, matcher, approve, head } = this.plan;
    const already = matcher.published(before);
    const open = items.filter(({ key }) => !already.has(key));
    this.report(0, 'Checked the review');
    try {
      if (open.length > 0) await this.publish(await this.draft(open, before));
      const published = open.length > 0 ? await this.verify() : already;
      this.report(2 * items.length, `Published ${items.length} of ${items.length}`);
      if (approve) await this.approve();
      return {
        head_sha: head,
        published: open.length,
        ...(open.length < items.length && { already_published: items.length - open.length }),
        approved: approve,
        threads: items.map(({ label, key }) => ({ on: label, discussion_id: published.get(key)?.discussion_id })),
      };
    } catch (error) {
      throw error instanceof ActionError && !this.call.signal.aborted ? await this.withCurrentState(error) : error;
    }
  }

  /** One after the other, since GitLab publishes them in the order in which they were made. */
  private async draft(open: Item[], before: ReviewState): Promise<number[]> {
    const drafted = this.plan.matcher.drafted(before.drafts);
    const create = async ({ draft }: Item): Promise<number> =>
      Number((await this.steps.createDraft({ ...this.plan.input, ...draft })).id);
    const ids: number[] = [];
    const { length } = this.plan.items;
    for (const item of open) {
      ids.push(drafted.get(item.key) ?? (await create(item)));
      const done = length - open.length + ids.length;
      this.report(done, `Drafted ${done} of ${length}`);
    }
    return ids;
  }

  private async publish(ids: number[]): Promise<void> {
    const { call, plan } = this;
    const [read, drafts] = await Promise.all([
      call.gitlab.get<MergeRequest>(this.at('')),
      readDrafts(call, plan.input),
    ]);
    const head = diffRefsOf(read)?.head_sha ?? 'unknown';
    if (head !== plan.head) throw new HeadMoved(plan.head, head);

    const others = drafts.map(({ id }) => id).filter((id) => !ids.includes(id));
    if (others.length === 0) return void (await this.steps.publishAllDrafts(plan.input));

    // Publishing at once would take the user's other drafts along.
    call.note(`Your other drafts (${listed(others.map(String), 20)}) stay unpublished, so these went out one by one.`);
    const { length } = plan.items;
    let done = length - ids.length;
    for (const id of ids) {
      await this.steps.publishDraft({ ...plan.input, note_id: id });
      this.report(length + ++done, `Published ${done} of ${length}`);
    }
  }

  /** GitLab answers 204 even where it could not make a note of a draft, and drops the draft. */
  private async verify(): Promise<Map<string, FirstNote>> {
    const { input, user, matcher, items } = this.plan;
    const published = matcher.published(await readReviewState(this.call, input, user));
    if (items.every(({ key }) => published.has(key))) return published;
    throw new ActionError('gitlab', 'GitLab accepted the review, but does not show all of it.');
  }

  private async approve(): Promise<void> {
    if (!(await this.hasApproved())) await this.steps.approve({ ...this.plan.input, sha: this.plan.head });
    this.report(2 * this.plan.items.length + 1, 'Approved');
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
        ? 'These drafts are about the old head: discard them with mr_review.draft_note_delete.'
        : `${error.kind === 'refused' ? 'Once that is allowed, the' : 'The'} same call again finishes the review, and repeats nothing.`;
    return new ActionError(error.kind, [error.message, ...stands, next].join('\n'));
  }

  /** The check takes the first two frames. Each item then counts once as a draft and once when published; the approval is last. */
  private report(step: number, message: string): void {
    const total = 2 + 2 * this.plan.items.length + Number(this.plan.approve);
    this.call.progress.report({ progress: 2 + step, total, message });
  }

  private at(tail: string): ApiPath {
    return fillPath(mergeRequest.path + tail, this.plan.input);
  }
}
