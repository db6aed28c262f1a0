import {
  ActionError,
  type Call,
  fields,
  flag,
  type JsonObject,
  inMergeRequest,
  markdown,
  rest,
} from '../../core/action/index.js';
import { Changes } from '../diff/changes.js';
import { inline } from '../diff/inline.js';
import { type Note, noteView, type Thread } from '../entities/note.js';
import { discussionActions, threadOf, threadParams } from '../families/discussions.js';
import { mergeRequest } from '../families/parents.js';
import { isOpen } from './read-threads.js';

export const onLine = inline((call, input) => Changes.ofMergeRequest(call, input));

const named = (name: string): { id: string; tool: string } => ({
  id: `mr_review.discussion_${name}`,
  tool: `gitlab_mr_discussion_${name}`,
});

const MAX_THREADS = 5000;

const threadView = threadOf([...noteView, ...fields('suggestions.id suggestions.appliable suggestions.applied')]);

const family = discussionActions(mergeRequest, {
  list: {
    ...named('list'),
    everyday: true,
    description: 'List the discussion threads on a merge request, or only the unresolved ones, each with its replies.',
    keywords: 'open review comments feedback suggestions pull request',
    params: { unresolved: flag('Only those, from all pages').notSent() },
    show: threadView,
    // GitLab has no such filter, so any one page may have none of them.
    prepare: ({ unresolved, max_rows }) => (unresolved ? { max_rows: max_rows ?? MAX_THREADS } : {}),
    reshape(threads, { unresolved }, call) {
      if (!unresolved || !Array.isArray(threads)) return threads;
      const open = (threads as Thread[]).filter(isOpen);
      if (open.length > 0)
        call.suggest('To answer and resolve them: batch.run of mr_review.discussion_reply, with resolve: true.');
      return open;
    },
  },
  get: { ...named('get'), show: threadView },
  create: {
    ...named('create'),
    everyday: true,
    description: 'Start a thread on a merge request, or with file and line an inline comment on its diff.',
    keywords: 'code review pull request',
    uses: ['mr_review.note_create'],
    ...onLine,
  },
  reply: {
    ...named('reply'),
    uses: ['mr_review.note_create'],
    params: {
      resolve: flag('Also resolve the thread')
        .reading((resolve) => resolve || undefined)
        .notSent(),
    },
    usesWith: { resolve: 'mr_review.discussion_resolve' },
    reshape: (reply, input, call) => (input.resolve ? resolveAfter(reply as Note | undefined, input, call) : reply),
  },
  update: {
    ...named('note_update'),
    params: { body: markdown('Markdown'), resolved: flag() },
    exactlyOne: [['body', 'resolved']],
    usesWith: { body: 'mr_review.note_update', resolved: 'mr_review.discussion_resolve' },
  },
  delete: { ...named('note_delete'), uses: ['mr_review.note_delete'] },
});

export default [
  ...family,
  rest({
    ...named('resolve'),
    kind: 'write',
    description: 'Resolve a discussion thread on a merge request, or reopen it.',
    keywords: 'unresolve mark done addressed dealt handled settled review comment conversation',
    route: `PUT ${mergeRequest.path}/discussions/:discussion_id`,
    params: { ...inMergeRequest, ...threadParams, resolved: flag().required() },
    show: fields('id notes.id notes.resolved'),
  }),
];

async function resolveAfter(reply: Note | undefined, input: JsonObject, call: Call): Promise<Partial<Note>> {
  const { project_id, merge_request_iid, discussion_id } = input;
  try {
    await call.invoke('mr_review.discussion_resolve', { project_id, merge_request_iid, discussion_id, resolved: true });
    return { ...reply, resolved: true };
  } catch (error) {
    if (!(error instanceof ActionError)) throw error;
    const stands = 'The reply is posted, so do not repeat it. Only mr_review.discussion_resolve failed.';
    throw new ActionError(error.kind, `${stands}\n${error.message}`);
  }
}
