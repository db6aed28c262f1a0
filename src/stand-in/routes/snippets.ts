import { collection } from '../collection.js';
import { projectOf, rowsOf, showUser, webUrl } from '../lookup.js';
import type { StoredRow } from '../records.js';
import { found, given, lacks, route, type RouteCall, type ServedRoute, text } from '../route.js';

interface SnippetFile {
  file_path: string;
  content: string;
}

const filesOf = (row: StoredRow): SnippetFile[] => (row.files as SnippetFile[] | undefined) ?? [];

function filesAfter(call: RouteCall, row: StoredRow): SnippetFile[] {
  const [first, ...others] = filesOf(row);
  if (call.params.files) return first ? lacks("changes to a snippet's files") : (call.params.files as SnippetFile[]);
  const file_path = text(call, 'file_name') ?? first?.file_path ?? '';
  return [{ file_path, content: text(call, 'content') ?? first?.content ?? '' }, ...others];
}

function snippetsOf(at: string, owner: (call: RouteCall) => object): ServedRoute[] {
  const contentOf = (call: RouteCall): string => {
    const row = rowsOf(call.state, owner(call), 'snippets').find(({ id }) => String(id) === call.at.key);
    const file = filesOf(found(row, 'Snippet')).find(({ file_path }) => file_path === (call.at.name ?? file_path));
    return found(file, 'File').content;
  };
  return [
    route(`GET ${at}/:key/raw`, '', (call) => ({ text: contentOf(call) })),
    route(`GET ${at}/:key/files/:ref/:name/raw`, '', (call) => ({ text: contentOf(call) })),
    ...collection({
      at,
      owner,
      noun: 'Snippet',
      create: 'title* visibility description content file_name files',
      update: 'title visibility description content file_name files',
      remove: '',
      defaults: (call) => ({ author: showUser(call), project_id: call.at.id ? projectOf(call).id : null }),
      changes: (call, row) => ({ ...given(call, 'title visibility description'), files: filesAfter(call, row) }),
      show: (call, row) => ({
        ...row,
        file_name: filesOf(row)[0]?.file_path,
        files: filesOf(row).map(({ file_path }) => ({ path: file_path })),
        web_url: call.at.id ? webUrl(call, `snippets/${row.id}`) : `${call.url}/-/snippets/${row.id}`,
      }),
    }),
  ];
}

export const snippets = [
  ...['all', 'public'].map((list) =>
    route(`GET /snippets/${list}`, 'page per_page', () => lacks("a list of everyone's snippets")),
  ),
  ...snippetsOf('/snippets', ({ user }) => user),
  ...snippetsOf('/projects/:id/snippets', projectOf),
];
