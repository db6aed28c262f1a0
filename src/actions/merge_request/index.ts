import { emojiActions } from '../shared/emoji.js';
import { mergeRequest } from '../shared/parents.js';
import { eventActions } from '../shared/resource-events.js';
import { subscriptionActions } from '../shared/subscriptions.js';
import { timeActions } from '../shared/time-tracking.js';
import approvals from './approvals.js';
import lists from './lists.js';
import mergeRequests from './merge-requests.js';
import merging from './merging.js';
import related from './related.js';
import { waitForMergeRequest } from './wait.js';
import reviewContext from './review-context/index.js';

export default [
  waitForMergeRequest,
  ...lists,
  ...mergeRequests,
  reviewContext,
  ...merging,
  ...approvals,
  ...related,
  ...subscriptionActions(mergeRequest),
  ...timeActions(
    mergeRequest,
    { id: 'merge_request.time_stats', tool: 'gitlab_mr_time_stats' },
    {
      estimate: 'gitlab_mr_set_time_estimate',
      resetEstimate: 'gitlab_mr_reset_time_estimate',
      spend: 'gitlab_mr_add_spent_time',
      resetSpent: 'gitlab_mr_reset_spent_time',
    },
  ),
  ...emojiActions(mergeRequest),
  ...eventActions(mergeRequest),
];
