import { emojiActions } from '../families/emoji.js';
import { mergeRequest } from '../families/parents.js';
import { eventActions } from '../families/resource-events.js';
import { subscriptionActions } from '../families/subscriptions.js';
import { timeActions } from '../families/time-tracking.js';
import approvalRules from './approval-rules.js';
import approvalSettings from './approval-settings.js';
import approvals from './approvals.js';
import { conflicts } from './conflicts.js';
import dependencies from './dependencies.js';
import lists from './lists.js';
import mergeRequests from './merge-requests.js';
import merging from './merging.js';
import related from './related.js';

export default [
  ...lists,
  ...mergeRequests,
  ...merging,
  conflicts,
  ...approvals,
  ...approvalRules,
  ...approvalSettings,
  ...dependencies,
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
