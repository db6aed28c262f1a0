import type { Action } from '../../core/action/action.js';
import type { Call } from '../../core/action/call.js';
import { fillPath } from '../../core/gitlab/path.js';
import type { Params } from '../../core/action/input/param.js';
import { text } from '../../core/action/input/params.js';
import type { JsonObject } from '../../core/common/json.js';
import type { View } from '../../core/result/view.js';
import { rest, type RestAction } from '../../core/action/rest.js';
import { bodyParams, noteParams, noteView, writtenNoteView } from './notes.js';
import { mergeRequest, type Parent } from './parents.js';

type Verb = 'list' | 'get' | 'create' | 'reply' | 'update' | 'delete';

/** An action's names, and whatever else is different for this parent. */
type Variant = Pick<Action, 'id' | 'tool'> & Partial<RestAction<Params>>;

const threadOf = (notes: View): View => ['id', ...notes.map((field) => `notes.${field}`)];

export const threadParams = { discussion_id: text("The thread's id").required() };

/** Every thread of a merge request. */
export async function readThreads(call: Call, input: JsonObject): Promise<JsonObject[]> {
  const threads: JsonObject[] = [];
  for await (const thread of call.gitlab.all(fillPath(`${mergeRequest.path}/discussions`, input))) threads.push(thread);
  return threads;
}

export function discussionActions(parent: Parent, variants: Record<Verb, Variant>): Action[] {
  const { noun, params, keywords } = parent;
  const threads = `${parent.path}/discussions` as const;
  const inThread = { ...params, ...threadParams };
  const declared: Record<Verb, Omit<RestAction<Params>, 'id'>> = {
    list: {
      description: `List the discussion threads on ${noun}, each with its replies.`,
      keywords: `comments conversations ${keywords}`,
      route: `GET ${threads}`,
      params,
      list: 'discussions',
      show: threadOf(noteView),
    },
    get: {
      description: `Get one discussion thread on ${noun}, with its replies.`,
      keywords: `conversation ${keywords}`,
      route: `GET ${threads}/:discussion_id`,
      params: inThread,
      show: threadOf(noteView),
    },
    create: {
      description: `Start a discussion thread on ${noun}.`,
      keywords: `conversation ${keywords}`,
      route: `POST ${threads}`,
      params: { ...params, ...bodyParams },
      show: threadOf(writtenNoteView),
    },
    reply: {
      description: `Reply in a discussion thread on ${noun}.`,
      keywords: `answer respond comment ${keywords}`,
      route: `POST ${threads}/:discussion_id/notes`,
      params: { ...inThread, ...bodyParams },
      show: writtenNoteView,
    },
    update: {
      description: `Edit a reply in a discussion thread on ${noun}.`,
      keywords: `change comment ${keywords}`,
      route: `PUT ${threads}/:discussion_id/notes/:note_id`,
      params: { ...inThread, ...noteParams, ...bodyParams },
      show: [...writtenNoteView, 'updated_at'],
    },
    delete: {
      description: `Delete a reply from a discussion thread on ${noun}.`,
      keywords: `remove comment ${keywords}`,
      route: `DELETE ${threads}/:discussion_id/notes/:note_id`,
      params: { ...inThread, ...noteParams },
    },
  };
  return (Object.keys(declared) as Verb[]).map((verb) =>
    rest({ ...declared[verb], ...variants[verb], params: { ...declared[verb].params, ...variants[verb].params } }),
  );
}
