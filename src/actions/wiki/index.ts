import {
  type Call,
  choice,
  confirmAny,
  fillPath,
  flag,
  inProject,
  type JsonObject,
  rest,
  text,
} from '../../core/action/index.js';
import { pageRow, pageView, type WikiPage } from '../entities/wiki-page.js';
import { editedText, editsParam } from '../edit/text-edits.js';
import { lossOf } from '../overwrite/loss.js';
import { uploadAttachment } from './attachment.js';

const onePage = { ...inProject, slug: text('As listed, such as dir/page-name').required() };
const format = choice(['markdown', 'rdoc', 'asciidoc', 'org']);

const storedPage = (input: JsonObject, call: Call): Promise<WikiPage> =>
  call.gitlab.get<WikiPage>(fillPath('/projects/:project_id/wikis/:slug', input));

/** The whole path. Without it, some versions of GitLab move the page out of its folder. */
function pathFor(title: string | undefined, slug: string, storedTitle: string | undefined): string | undefined {
  if (title?.includes('/')) return title;
  const folder = slug.slice(0, slug.lastIndexOf('/') + 1);
  // A title shows the slug's hyphens as spaces.
  if (title === undefined || title === storedTitle) return folder || title ? slug : undefined;
  return folder + title;
}

export default [
  rest({
    id: 'wiki.list',
    kind: 'read',
    description: "List the pages of a project's wiki.",
    keywords: 'documentation docs',
    usesWith: { with_content: 'wiki.get' },
    route: 'GET /projects/:project_id/wikis',
    params: { ...inProject, with_content: flag().reading((wanted) => wanted || undefined) },
    list: 'wiki_pages',
    paging: 'none',
    show: pageView,
  }),
  rest({
    id: 'wiki.get',
    kind: 'read',
    description: 'Read a wiki page.',
    keywords: 'documentation docs content',
    route: 'GET /projects/:project_id/wikis/:slug',
    params: { ...onePage, version: text('Commit SHA of an older version'), render_html: flag() },
    show: pageView,
  }),
  rest({
    id: 'wiki.create',
    kind: 'write',
    description: 'Create a wiki page.',
    keywords: 'documentation docs write new',
    route: 'POST /projects/:project_id/wikis',
    params: {
      ...inProject,
      title: text('dir/name puts it in a folder').required(),
      content: text().required(),
      format,
    },
    show: pageRow,
  }),
  rest({
    id: 'wiki.update',
    kind: 'write',
    description: 'Replace the content of a wiki page, or rename it.',
    keywords: 'documentation docs edit move',
    route: 'PUT /projects/:project_id/wikis/:slug',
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
    async prepare({ project_id, slug, title, content, edits, format }, call) {
      const page = await storedPage({ project_id, slug }, call);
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
    id: 'wiki.delete',
    kind: 'destructive',
    description: 'Delete a wiki page.',
    route: 'DELETE /projects/:project_id/wikis/:slug',
    params: onePage,
  }),
  uploadAttachment,
];
