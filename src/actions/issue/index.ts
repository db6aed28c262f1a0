import { discussionActions } from '../families/discussions.js';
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
  ...discussionActions(issue, {
    list: { id: 'issue.discussion_list', tool: 'gitlab_list_issue_discussions' },
    get: { id: 'issue.discussion_get', tool: 'gitlab_get_issue_discussion' },
    create: { id: 'issue.discussion_create', tool: 'gitlab_create_issue_discussion', uses: ['issue.note_create'] },
    reply: {
      id: 'issue.discussion_add_note',
      knownAs: 'discussion_reply',
      tool: 'gitlab_add_issue_discussion_note',
      uses: ['issue.note_create'],
    },
    update: {
      id: 'issue.discussion_update_note',
      tool: 'gitlab_update_issue_discussion_note',
      uses: ['issue.note_update'],
    },
    delete: {
      id: 'issue.discussion_delete_note',
      tool: 'gitlab_delete_issue_discussion_note',
      uses: ['issue.note_delete'],
    },
  }),
  ...subscriptionActions(issue),
  ...timeActions(issue, { id: 'issue.time_stats_get' }),
  ...emojiActions(issue),
  ...eventActions(issue),
  ...workItemActions,
];
