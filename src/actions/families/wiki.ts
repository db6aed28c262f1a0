import {
  type Action,
  type ActionInfo,
  type Call,
  choice,
  confirmAny,
  fillPath,
  flag,
  type JsonObject,
  rest,
  text,
} from '../../core/action/index.js';
import { pageRow, pageView, type WikiPage } from '../entities/wiki-page.js';
import { editedText, editsParam } from '../edit/text-edits.js';
import { lossOf } from '../overwrite/loss.js';
import type { Container } from './containers.js';

type WikiIds = Record<'list' | 'get' | 'create' | 'update' | 'delete', string>;

const format = choice(['markdown', 'rdoc', 'asciidoc', 'org']);

/** The whole path. Without it, some versions of GitLab move the page out of its folder. */
function pathFor(title: string | undefined, slug: string, storedTitle: string | undefined): string | undefined {
  if (title?.includes('/')) return title;
  const folder = slug.slice(0, slug.lastIndexOf('/') + 1);
  // A title shows the slug's hyphens as spaces.
  if (title === undefined || title === storedTitle) return folder || title ? slug : undefined;
  return folder + title;
}

export function wikiActions({ noun, route, params }: Container, ids: WikiIds, needs?: ActionInfo['needs']): Action[] {
  const onePage = { ...params, slug: text('As listed, such as dir/page-name').required() };
  const aPage = noun === 'group' ? "a page of a group's wiki" : 'a wiki page';
  const storedPage = (input: JsonObject, call: Call): Promise<WikiPage> =>
    call.gitlab.get<WikiPage>(fillPath(`${route}/wikis/:slug`, input));
  return [
    rest({
      id: ids.list,
      needs,
      kind: 'read',
      description: `List the pages of a ${noun}'s wiki.`,
      keywords: 'documentation docs',
      usesWith: { with_content: ids.get },
      route: `GET ${route}/wikis`,
      params: { ...params, with_content: flag().reading((wanted) => wanted || undefined) },
      list: 'wiki_pages',
      paging: 'none',
      show: pageView,
    }),
    rest({
      id: ids.get,
      needs,
      kind: 'read',
      description: `Read ${aPage}.`,
      keywords: 'documentation docs content',
      route: `GET ${route}/wikis/:slug`,
      params: { ...onePage, version: text('Commit SHA of an older version'), render_html: flag() },
      show: pageView,
    }),
    rest({
      id: ids.create,
      needs,
      kind: 'write',
      description: `Create ${aPage}.`,
      keywords: 'documentation docs write new',
      route: `POST ${route}/wikis`,
      params: {
        ...params,
        title: text('dir/name puts it in a folder').required(),
        content: text().required(),
        format,
      },
      show: pageRow,
    }),
    rest({
      id: ids.update,
      needs,
      kind: 'write',
      description: `Replace the content of ${aPage}, or rename it.`,
      keywords: 'documentation docs edit move section append',
      route: `PUT ${route}/wikis/:slug`,
      params: {
        ...onePage,
        title: text('Stays in its folder; dir/name or /name moves it'),
        content: text('The whole new text').keepingEmpty(),
        ...editsParam,
        format,
      },
      atLeastOne: [['title', 'content', 'edits', 'format']],
      atMostOne: [['content', 'edits']],
      confirms: true,
      replaces: storedPage,
      async prepare(input, call) {
        const { slug, title, content, edits, format } = input;
        const page = await storedPage(input, call);
        await confirmAny(call, [
          !edits && content !== undefined && (await lossOf('the page', page.content ?? '', content)),
        ]);
        const edited = edits && { content: await editedText(call, page.content ?? '', edits) };
        // Left out, GitLab makes the format Markdown.
        return { title: pathFor(title, page.slug ?? slug, page.title), format: format ?? page.format, ...edited };
      },
      show: pageRow,
    }),
    rest({
      id: ids.delete,
      needs,
      kind: 'destructive',
      description: `Delete ${aPage}.`,
      route: `DELETE ${route}/wikis/:slug`,
      params: onePage,
    }),
  ];
}
