import {
  ActionError,
  choice,
  fillPath,
  flag,
  inMergeRequest,
  integer,
  markdown,
  rest,
  storedAt,
  text,
  unlessMissing,
  withoutNulls,
} from '../../core/action/index.js';
import { mergeRequest } from '../families/parents.js';
import { direction } from '../params/sorting.js';
import { type DraftNote, writtenDraftView } from '../entities/note.js';
import { suggestionParam, withSuggestion } from '../diff/suggestion.js';
import { anchorOf } from '../diff/position.js';
import { Changes } from '../diff/changes.js';
import { onLine } from './threads.js';

const drafts = `${mergeRequest.path}/draft_notes` as const;
const inDraft = { ...inMergeRequest, note_id: integer("The draft's id").required() };

/** An older GitLab takes the draft, and drops its place. */
export const DRAFTS_ON_LINES = {
  version: '16.3',
  instead: 'mr_review.discussion_create comments on a line at once.',
} as const;
const lineParams = {
  ...onLine.params,
  file: onLine.params.file.needing(DRAFTS_ON_LINES),
  position: onLine.params.position.needing(DRAFTS_ON_LINES),
};

const draftView = [...writtenDraftView, 'note'];

const named = (name: string): { id: string; tool: string; keywords: string } => ({
  id: `mr_review.draft_note_${name}`,
  tool: `gitlab_mr_draft_note_${name}`,
  keywords: 'pending unpublished',
});

export const createDraft = rest({
  ...named('create'),
  kind: 'write',
  description:
    'Add a draft review comment to a merge request, with file and line on its diff. Only you see it until it is published.',
  usesWith: { resolve_discussion: 'mr_review.discussion_resolve' },
  route: `POST ${drafts}`,
  ...onLine,
  params: {
    ...inMergeRequest,
    note: markdown('Markdown'),
    suggestion: suggestionParam.notSent(),
    ...lineParams,
    in_reply_to_discussion_id: text(),
    resolve_discussion: flag('Resolve that thread on publishing'),
    commit_id: text(),
  },
  atLeastOne: [['note', 'suggestion']],
  // The suggestion is added after quick actions are disarmed, so that its code stays as it is.
  async prepare(input, call) {
    const { note = '', suggestion, file } = input;
    const { position } = await onLine.prepare(input, call);
    if (suggestion === undefined) return { position };
    if (file === undefined) throw new ActionError('input', 'A suggestion needs file and line.');
    const anchor = await anchorOf(await Changes.ofMergeRequest(call, input), file, input);
    return {
      position,
      note: withSuggestion(note, suggestion, anchor, 'quick_actions' in input && input.quick_actions === true),
    };
  },
  show: writtenDraftView,
});

export const publishDraft = rest({
  ...named('publish'),
  kind: 'write',
  description: 'Publish one draft review comment on a merge request.',
  route: `PUT ${drafts}/:note_id/publish`,
  uses: ['mr_review.note_create'],
  params: inDraft,
  publishes: async (input, call) => [(await storedAt<DraftNote>(call, fillPath(`${drafts}/:note_id`, input)))?.note],
});

export const publishAllDrafts = rest({
  ...named('publish_all'),
  kind: 'write',
  description: 'Publish all your draft review comments on a merge request, older ones too.',
  route: `POST ${drafts}/bulk_publish`,
  uses: ['mr_review.draft_note_publish'],
  params: inMergeRequest,
  publishes: async (input, call) =>
    (await unlessMissing(call.gitlab.page<DraftNote>(fillPath(drafts, input))))?.map(({ note }) => note) ?? [],
});

export default [
  rest({
    ...named('list'),
    kind: 'read',
    description: 'List your draft review comments on a merge request, all at once.',
    route: `GET ${drafts}`,
    // GitLab neither sorts nor pages this list.
    params: {
      ...inMergeRequest,
      order_by: choice(['id', 'created_at']).notSent(),
      sort: direction.notSent(),
      page: integer('Only 1').notSent(),
      per_page: integer('Has no effect').notSent(),
    },
    reshape(body: DraftNote[] | undefined, { sort, page = 1 }) {
      if (!Array.isArray(body)) return body;
      const oldestFirst = body.toSorted((a, b) => a.id - b.id);
      if (page > 1) return [];
      return sort === 'desc' ? oldestFirst.reverse() : oldestFirst;
    },
    list: 'draft_notes',
    paging: 'none',
    show: draftView,
  }),
  rest({
    ...named('get'),
    kind: 'read',
    description: 'Get one of your draft review comments on a merge request.',
    route: `GET ${drafts}/:note_id`,
    params: inDraft,
    show: draftView,
  }),
  createDraft,
  rest({
    ...named('update'),
    kind: 'write',
    description: 'Edit the text or the line of a draft review comment on a merge request.',
    route: `PUT ${drafts}/:note_id`,
    ...onLine,
    params: { ...inDraft, note: markdown('Markdown'), ...lineParams },
    atLeastOne: [['note', 'file', 'position']],
    // GitLab replaces both: it refuses a request without the text, and drops a position that is not sent again.
    async prepare(input, call) {
      const { position } = await onLine.prepare(input, call);
      if (position && input.note) return { position };
      const draft = await call.gitlab.get<DraftNote>(fillPath(`${drafts}/:note_id`, input));
      const kept = draft.position?.head_sha ? withoutNulls(draft.position) : undefined;
      return { note: input.note ?? draft.note, position: position ?? kept };
    },
    show: writtenDraftView,
  }),
  rest({
    ...named('delete'),
    kind: 'destructive',
    description: 'Discard a draft review comment on a merge request.',
    route: `DELETE ${drafts}/:note_id`,
    params: inDraft,
  }),
  publishDraft,
  publishAllDrafts,
];
