import { discussionsBesideNotes } from '../families/discussions.js';
import { emojiActions } from '../families/emoji.js';
import { noteActions } from '../families/notes.js';
import { issue } from '../families/parents.js';
import { eventActions } from '../families/resource-events.js';
import { subscriptionActions } from '../families/subscriptions.js';
import { timeActions } from '../families/time-tracking.js';
import { workItemActions } from '../work-items/index.js';
import issues from './issues.js';
import iterations from './iterations.js';
import links from './links.js';
import lists from './lists.js';

export default [
  ...lists,
  ...issues,
  ...links,
  ...iterations,
  ...noteActions(issue, 'issue'),
  ...discussionsBesideNotes(issue),
  ...subscriptionActions(issue),
  ...timeActions(issue, { id: 'issue.time_stats_get' }),
  ...emojiActions(issue),
  ...eventActions(issue),
  ...workItemActions,
];
