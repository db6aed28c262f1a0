import { choice, decodedOnce, flag, inProject, path, rest, text } from '../../core/action/index.js';
import { pageRow, pageView, type WikiPage } from '../entities/wiki-page.js';
import { uploadAttachment } from './attachment.js';

const onePage = { ...inProject, slug: text('As listed, such as dir/page-name').required() };
const format = choice(['markdown', 'rdoc', 'asciidoc', 'org']);

export default [
  rest({
    id: 'wiki.list',
    kind: 'read',
    description: "List the pages of a project's wiki.",
    keywords: 'documentation docs',
    route: 'GET /projects/:project_id/wikis',
    params: { ...inProject, with_content: flag() },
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
    params: { ...onePage, title: text(), content: text('The whole new text').keepingEmpty(), format },
    atLeastOne: [['title', 'content', 'format']],
    // Left out, GitLab makes the format Markdown, and some versions move the page out of its folder.
    async prepare({ project_id, slug, title, format }, call) {
      const name = decodedOnce(slug);
      return {
        title: title ?? (name.includes('/') ? name : undefined),
        format: format ?? (await call.gitlab.get<WikiPage>(path`/projects/${project_id}/wikis/${slug}`)).format,
      };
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
