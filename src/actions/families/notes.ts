import { type Action, choice, flag, integer, markdown, rest, text } from '../../core/action/index.js';
import { noteView, writtenNoteView } from '../entities/note.js';
import type { Issuable, Parent } from './parents.js';
import { direction } from '../params/sorting.js';

export const noteParams = { note_id: integer().required() };
export const bodyParams = { body: markdown('Markdown').required() };

export const bodyOn = ({ hasPlainNotes }: Parent): typeof bodyParams =>
  hasPlainNotes ? { body: text('Markdown').required() } : bodyParams;

export function noteActions(parent: Issuable, domain: string, listTool?: string): Action[] {
  const { noun, params, keywords, hasPlainNotes } = parent;
  const notes = `${parent.path}/notes` as const;
  const named = (verb: string, words: string): { id: string; tool: string; keywords: string } => ({
    id: `${domain}.note_${verb}`,
    tool: `gitlab_${parent.short}_note_${verb}`,
    keywords: `${words} ${keywords}`,
  });
  return [
    rest({
      ...named('list', 'read conversation activity history'),
      everyday: !hasPlainNotes,
      ...(listTool && { tool: listTool }),
      kind: 'read',
      description: `List the comments on ${noun}, newest first, with GitLab's own activity notes (system).`,
      route: `GET ${notes}`,
      params: {
        ...params,
        activity_filter: choice(['all_notes', 'only_comments', 'only_activity']),
        order_by: choice(['created_at', 'updated_at']),
        sort: direction,
      },
      list: 'notes',
      show: noteView,
    }),
    rest({
      ...named('get', 'read'),
      kind: 'read',
      description: `Get one comment on ${noun}.`,
      route: `GET ${notes}/:note_id`,
      params: { ...params, ...noteParams },
      show: [...noteView, 'internal', 'updated_at'],
    }),
    rest({
      ...named('create', 'post write leave say'),
      everyday: !hasPlainNotes,
      kind: 'write',
      description: `Add a comment to ${noun}.`,
      route: `POST ${notes}`,
      params: {
        ...params,
        ...bodyOn(parent),
        ...(!hasPlainNotes && { internal: flag('Only project members see it') }),
      },
      show: writtenNoteView,
    }),
    rest({
      ...named('update', 'change reword'),
      kind: 'write',
      description: `Edit a comment on ${noun}.`,
      route: `PUT ${notes}/:note_id`,
      params: { ...params, ...noteParams, ...bodyOn(parent) },
      show: [...writtenNoteView, 'updated_at'],
    }),
    rest({
      ...named('delete', 'remove'),
      kind: 'destructive',
      description: `Delete a comment from ${noun}.`,
      route: `DELETE ${notes}/:note_id`,
      params: { ...params, ...noteParams },
    }),
  ];
}
