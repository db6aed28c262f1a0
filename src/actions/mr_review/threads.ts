import { fields, flag, inMergeRequest, markdown, rest } from '../../core/action/index.js';
import { Changes } from '../diff/changes.js';
import { inline } from '../diff/inline.js';
import { discussionActions, threadParams } from '../families/discussions.js';
import { mergeRequest } from '../families/parents.js';

export const onLine = inline((call, input) => Changes.ofMergeRequest(call, input));

const named = (name: string): { id: string; tool: string } => ({
  id: `mr_review.discussion_${name}`,
  tool: `gitlab_mr_discussion_${name}`,
});

export default [
  ...discussionActions(mergeRequest, {
    list: { ...named('list'), everyday: true, keywords: 'unresolved review comments feedback pull request' },
    get: named('get'),
    create: {
      ...named('create'),
      everyday: true,
      description: 'Start a thread on a merge request, or with file and line an inline comment on its diff.',
      keywords: 'code review pull request',
      uses: ['mr_review.note_create'],
      ...onLine,
    },
    reply: { ...named('reply'), uses: ['mr_review.note_create'] },
    update: {
      ...named('note_update'),
      params: { body: markdown('Markdown'), resolved: flag() },
      exactlyOne: [['body', 'resolved']],
      usesWith: { body: 'mr_review.note_update', resolved: 'mr_review.discussion_resolve' },
    },
    delete: { ...named('note_delete'), uses: ['mr_review.note_delete'] },
  }),
  rest({
    ...named('resolve'),
    kind: 'write',
    description: 'Resolve a discussion thread on a merge request, or reopen it.',
    keywords: 'unresolve mark done addressed review comment conversation',
    route: `PUT ${mergeRequest.path}/discussions/:discussion_id`,
    params: { ...inMergeRequest, ...threadParams, resolved: flag().required() },
    show: fields('id notes.id notes.resolved'),
  }),
];
