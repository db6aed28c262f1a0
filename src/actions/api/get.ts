import {
  applyView,
  defineAction,
  freeForm,
  type GitLabReply,
  isObject,
  type JsonObject,
  list,
  type ListPage,
  listParams,
  type PagePosition,
  pageTokenQuery,
  paginationOf,
  PAGING_PARAMS,
  readList,
  rowsIn,
  text,
} from '../../core/action/index.js';
import { apiPathOf, belowApi, queryOf } from './address.js';
import { isSecretName, removalNote, withoutFields } from './secret-names.js';

export const apiGet = defineAction({
  id: 'api.get',
  kind: 'read',
  description: "Read any JSON route of GitLab's REST API that no other action covers. It never writes.",
  keywords: 'raw rest endpoint http request generic',
  showsCiOutput: true,
  params: {
    path: text('Below /api/v4, such as /projects/team%2Fapp/events')
      .reading((given, { settings }) => belowApi(given, settings.gitlabUrl))
      .required(),
    query: freeForm("GitLab's parameters"),
    fields: list(text(), 'Show only these fields'),
    ...PAGING_PARAMS.offset,
    page_token: PAGING_PARAMS.keyset.page_token,
    ...listParams,
  },
  readsAnything: (input) => apiPathOf(input.path as string),
  async run(input, call) {
    const path = apiPathOf(input.path);
    const given = queryOf(input.path, input.query);
    const page = input.page ?? (Number(given.page) || undefined);
    const start = { page, per_page: input.per_page ?? (Number(given.per_page) || undefined) };
    const declared = await call.secretFieldsAt(path);
    const isSecret = (name: string): boolean => isSecretName(name) || declared.includes(name);
    const removed = new Set<string>();
    const read = async (position: PagePosition): Promise<GitLabReply<unknown> & { query: JsonObject }> => {
      const { page_token, ...numbers } = { ...start, page_token: input.page_token, ...position };
      const query = { ...given, ...numbers, ...(page_token && pageTokenQuery(page_token)) };
      const reply = await call.gitlab.request({ method: 'GET', reads: true, path, query });
      return { ...reply, query, body: withoutFields(reply.body, isSecret, removed) };
    };
    const view = <Value>(value: Value): Value => applyView(value, input.fields?.length ? [] : undefined, input, call);

    const answer = async (): Promise<JsonObject> => {
      if (input.max_rows ?? input.count_by) {
        const readPage = async (position: PagePosition): Promise<ListPage> => pageOf(await read(position));
        return readList({ name: 'items', readPage, view }, { ...input, ...start }, call);
      }
      const reply = await read({});
      if (isObject(reply.body)) return view(reply.body);
      if (!Array.isArray(reply.body)) return { body: reply.body ?? null };
      const { rows, pagination } = pageOf(reply);
      return { items: view(rows), pagination };
    };
    const result = await answer();
    if (removed.size > 0) call.note(removalNote(removed));
    return result;
  },
});

/** A list that GitLab does not page has no such headers. */
function pageOf(reply: GitLabReply<unknown> & { query: JsonObject }): ListPage {
  const isPaged = reply.headers['x-page'] ?? reply.headers.link;
  return { rows: rowsIn(reply), pagination: isPaged ? paginationOf(reply, reply.query) : undefined };
}
