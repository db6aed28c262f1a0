import {
  type Action,
  ActionError,
  type ActionInfo,
  fields,
  flag,
  inGroup,
  inProject,
  type Params,
  rest,
  type Route,
  text,
  type View,
} from '../../core/action/index.js';
import { stateFilter } from '../params/issuable.js';
import { issueRowView } from '../entities/issue.js';
import { mergeRequestRowView } from '../entities/merge-request.js';
import { milestoneRowView } from '../entities/milestone.js';
import { projectRowView } from '../entities/project.js';
import { userRowView } from '../entities/user.js';

interface SearchDeclaration extends Pick<ActionInfo, 'id' | 'description' | 'keywords' | 'everyday'> {
  /** GitLab's name for what is searched. */
  readonly scope: string;
  readonly list: string;
  readonly show: View;
  readonly params: Params;
}

const ROUTES = {
  project_id: 'GET /projects/:project_id/search',
  group_id: 'GET /groups/:group_id/search',
  everywhere: 'GET /search',
} as const;

const query = text().required().sentAs('search');
const inAGroup = { query, group_id: inGroup.group_id.optional() };
const anywhere = { ...inAGroup, project_id: inProject.project_id.optional() };

const NEEDS_INDEX = 'Without project_id, it needs advanced search on the instance.';
const INDEXED = ['blobs', 'commits', 'wiki_blobs'];
const NO_INDEX = 'Beyond one project, this search needs GitLab Premium with advanced search on. Pass project_id.';
const matchRow = fields('project_id path ref startline data');

/** One action over GitLab's three search routes: the project or group that is given picks the route. */
function search({ scope, ...declared }: SearchDeclaration): Action {
  const on = (route: Route, reach?: Action['reach']): Action =>
    rest({
      ...declared,
      kind: 'read',
      route,
      reach,
      fixed: { scope },
      explain: route === ROUTES.project_id || !INDEXED.includes(scope) ? {} : { 400: () => NO_INDEX },
    });
  // A search that cannot be narrowed to a project or group cannot be confined.
  const wideReach = scope === 'users' ? 'open' : declared.params.group_id ? 'mixed' : 'instance';
  const [project, group, everywhere] = [on(ROUTES.project_id), on(ROUTES.group_id), on(ROUTES.everywhere, wideReach)];
  return {
    // The narrowest route is the one that has all of the parameters.
    ...(declared.params.project_id ? project : declared.params.group_id ? group : everywhere),
    ...(declared.params.project_id && declared.params.group_id && { atMostOne: [['project_id', 'group_id']] }),
    run(input, call) {
      if (input.ref && !input.project_id) throw new ActionError('input', 'ref needs project_id.');
      return (input.project_id ? project : input.group_id ? group : everywhere).run(input, call);
    },
  };
}

export default [
  search({
    id: 'search.code',
    everyday: true,
    description: `Search the content of repository files. The query takes filename:, path: and extension: filters. ${NEEDS_INDEX}`,
    keywords:
      'grep find source text string function usage where defined mention contain uses usages references import which files everywhere',
    scope: 'blobs',
    params: { ...anywhere, ref: text('Branch or tag; default: the default branch') },
    list: 'blobs',
    show: matchRow,
  }),
  search({
    id: 'search.commits',
    description: `Search commit messages. ${NEEDS_INDEX}`,
    keywords: 'find mention message',
    scope: 'commits',
    params: { ...anywhere, ref: text('Branch or tag; default: the default branch') },
    list: 'commits',
    show: fields('short_id project_id title author_name committed_date'),
  }),
  search({
    id: 'search.issues',
    description: 'Search the titles and descriptions of issues, in a project, a group or everywhere.',
    keywords: 'find keyword mention duplicate tickets bugs already existing similar text reported anyone',
    scope: 'issues',
    params: { ...anywhere, state: stateFilter(), confidential: flag() },
    list: 'issues',
    show: ['project_id', ...issueRowView],
  }),
  search({
    id: 'search.merge_requests',
    description: 'Search the titles and descriptions of merge requests, in a project, a group or everywhere.',
    keywords: 'find keyword mention',
    scope: 'merge_requests',
    params: { ...anywhere, state: stateFilter('merged') },
    list: 'merge_requests',
    show: ['project_id', ...mergeRequestRowView],
  }),
  search({
    id: 'search.milestones',
    description: 'Search milestones by title or description, in a project, a group or everywhere.',
    keywords: 'find',
    scope: 'milestones',
    params: anywhere,
    list: 'milestones',
    show: milestoneRowView,
  }),
  search({
    id: 'search.notes',
    description: "Search the comments on a project's issues, merge requests and commits.",
    keywords: 'find discussion said mention anyone',
    scope: 'notes',
    params: { ...inProject, query },
    list: 'notes',
    show: fields('id noteable_type noteable_iid author.username created_at body'),
  }),
  search({
    id: 'search.projects',
    description: 'Search for projects by name, path or description, in a group or everywhere.',
    keywords: 'find repositories called named is there',
    scope: 'projects',
    params: inAGroup,
    list: 'projects',
    show: projectRowView,
  }),
  search({
    id: 'search.snippets',
    description: 'Search snippets by title.',
    keywords: 'find gists',
    scope: 'snippet_titles',
    params: { query },
    list: 'snippets',
    show: fields('id title file_name author.username project_id web_url'),
  }),
  search({
    id: 'search.users',
    description: 'Search for users by name or username, in a project, a group or everywhere.',
    keywords: 'find people person username',
    scope: 'users',
    params: anywhere,
    list: 'users',
    show: userRowView,
  }),
  search({
    id: 'search.wiki',
    description: `Search the text of wiki pages. ${NEEDS_INDEX}`,
    keywords: 'find documentation docs',
    scope: 'wiki_blobs',
    params: anywhere,
    list: 'wiki_blobs',
    show: matchRow,
  }),
];
