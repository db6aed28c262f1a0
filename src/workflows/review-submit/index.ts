import { ActionError, defineAction, flag, inMergeRequest, list, object, text } from '../../core/action/index.js';
import { Changes, readMergeRequestOnce } from '../../actions/diff/changes.js';
import { DRAFTS_ON_LINES } from '../../actions/mr_review/drafts.js';
import { hasRequestedChanges, REQUESTS_CHANGES } from '../../actions/mr_review/request-changes.js';
import { currentUser } from '../../actions/params/lookups.js';
import { commentParams, type Item, itemsOf, reviewText } from './items.js';
import { Matcher, readReviewState } from './review-state.js';
import { HeadMoved, REVIEW_STEPS, Submission } from './submission.js';

const MAX_COMMENTS = 100;

const submit = defineAction({
  id: 'mr_review.submit',
  tool: 'gitlab_mr_review_submit',
  kind: 'write',
  description:
    'Submit a whole code review of a merge request in one call: many inline comments and suggestions, a summary, and your approval or request for changes.',
  keywords: 'post batch several multiple suggest changes feedback pull request',
  uses: ['merge_request.get', 'mr_review.changes_get', 'mr_review.discussion_list', 'mr_review.draft_note_list'],
  steps: REVIEW_STEPS,
  params: {
    ...inMergeRequest,
    head_sha: text('The head that you reviewed, from merge_request.review_context')
      .reading((sha) => sha.trim().toLowerCase())
      .matching(/^[\da-f]{7,64}$/, 'be a commit SHA, or at least its first 7 characters')
      .required(),
    comments: list(object(commentParams)).reading((comments) => {
      if (comments.length <= MAX_COMMENTS) return comments.length > 0 ? comments : undefined;
      throw new ActionError(
        'input',
        `A review takes at most ${MAX_COMMENTS} comments. Send the others in a second one.`,
      );
    }),
    summary: reviewText,
    approve: flag().reading((approve) => approve || undefined),
    request_changes: flag()
      .reading((wanted) => wanted || undefined)
      .needing(REQUESTS_CHANGES),
  },
  atLeastOne: [['comments', 'summary', 'approve', 'request_changes']],
  atMostOne: [['approve', 'request_changes']],
  async run(input, call, steps) {
    call.progress.report({ progress: 1, message: `Checking the review of merge request !${input.merge_request_iid}` });
    const { project_id, merge_request_iid, comments = [] } = input;
    const user = currentUser(call);
    const [{ id: userId }, read, asDrafts] = await Promise.all([
      user,
      readMergeRequestOnce(call, input),
      comments.length === 0 || call.gitlabHas(DRAFTS_ON_LINES),
    ]);
    // Drafts belong to the user, whichever token made them.
    await call.takeTurn({
      keys: [`review:${userId}:${read.project_id ?? project_id}:${merge_request_iid}`],
      what: `your review of !${merge_request_iid}`,
      after: 1,
    });
    const check = async (): Promise<{ head: string; items: Item[] }> => {
      const changes = await Changes.ofMergeRequest(call, input);
      const head = changes.refs.head_sha;
      if (!head.startsWith(input.head_sha)) throw new HeadMoved(input.head_sha, head, ' Nothing was written.');
      return { head, items: await itemsOf(comments, input.summary, changes, asDrafts) };
    };
    const [{ head, items }, before] = await Promise.all([
      check(),
      readReviewState(call, input, user),
      // Refuses one who is no reviewer before anything is written.
      input.request_changes && hasRequestedChanges(call, input),
    ]);
    const matcher = await Matcher.of(call, input, head, items, before);
    return new Submission(call, steps, {
      input: { project_id, merge_request_iid },
      head,
      items,
      asDrafts,
      approve: input.approve === true,
      requestChanges: input.request_changes === true,
      user,
      matcher,
    }).run(before);
  },
});

export default [submit];
