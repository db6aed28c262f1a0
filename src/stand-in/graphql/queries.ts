/** The fields of `Query`. What does not exist is null. */
import { todosOf } from '../activity.js';
import { holds } from '../filters.js';
import { ancestry, resolve } from '../git.js';
import { filtered, inOrder, ISSUE_FILTERS } from '../issuable-filters.js';
import { listed } from '../issuables.js';
import type { Json } from '../json.js';
import { findNamespace, type Holder, inherited, projectPath, projectsIn, rowsOf, webUrl, within } from '../lookup.js';
import type { IssuableRecord, StoredRow, UserRef } from '../records.js';
import type { RouteCall } from '../route.js';
import { showTodo } from '../routes/todos.js';
import type { ProjectRecord, State } from '../state.js';
import { type PipelineFilters, pipelinesOf } from './ci-objects.js';
import { connectionOf, gid, idIn, type PageArgs } from './conventions.js';
import {
  commitObject,
  issueObject,
  issuesIn,
  type ListArgs,
  mergeRequestObject,
  mergeRequestsIn,
} from './issuable-objects.js';
import { ITEM_TYPES, itemObject, labelObject, milestoneObject, typeObject, userObject } from './objects.js';

type ItemFilters = PageArgs & Json & { types?: string[]; milestoneTitle?: string[]; sort?: string };

export const projectAt = (state: State, path: string): ProjectRecord | undefined =>
  state.projects.find((project) => projectPath(state, project).toLowerCase() === path.toLowerCase());

export const issueWithId = ({ projects }: State, id: number | string): IssuableRecord | undefined =>
  projects.flatMap(({ issues }) => issues).find((issue) => String(issue.id) === String(id));

/** By the filters of the REST list, where that has them. */
function itemsIn(outer: RouteCall, projects: ProjectRecord[], args: ItemFilters): Json {
  const { types, milestoneTitle, sort = 'CREATED_DESC' } = args;
  const [, key = '', direction] = /(.+)_(.+)/.exec(sort.toLowerCase()) ?? [];
  const params = {
    ...{ scope: 'all', state: args.state, iids: args.iids, search: args.search, confidential: args.confidential },
    ...{ author_username: args.authorUsername, labels: args.labelName, milestone: args.milestoneWildcardId },
    ...{ assignee_username: args.assigneeUsernames, assignee_id: args.assigneeWildcardId },
    ...{ created_after: args.createdAfter, created_before: args.createdBefore },
    ...{ updated_after: args.updatedAfter, updated_before: args.updatedBefore },
    ...{ order_by: key.replace(/ed$/, 'ed_at'), sort: direction },
  };
  const call = { ...outer, params };
  const rows = filtered(call, listed(call, projects, 'issues'), ISSUE_FILTERS)
    .filter(({ issue_type = 'issue' }) => types?.includes(String(issue_type).toUpperCase()) ?? true)
    .filter(({ milestone }) => milestoneTitle?.includes(String((milestone as Json | null)?.title)) ?? true);
  return connectionOf(inOrder(call, rows), ({ id }) => itemObject(call, issueWithId(call.state, id)!), args);
}

function namespaceObject(call: RouteCall, holder: Holder, fullPath: string): Json {
  const own = 'kind' in holder ? [] : [holder];
  return {
    id: gid('kind' in holder ? 'Group' : 'Namespaces::ProjectNamespace', holder.id),
    fullPath,
    workItem({ iid }: { iid: string }) {
      const issue = own[0]?.issues.find((each) => String(each.iid) === iid);
      return issue && itemObject(call, issue);
    },
    workItems: (args: ItemFilters) =>
      itemsIn(call, args.includeDescendants ? projectsIn(call.state, holder) : own, args),
    workItemTypes: (page: PageArgs) => connectionOf(ITEM_TYPES, typeObject, page),
  };
}

function projectObject(call: RouteCall, project: ProjectRecord): Json {
  const search = (list: string, term: unknown, withAncestors: unknown): StoredRow[] =>
    (withAncestors ? inherited(call.state, project, list) : rowsOf(call.state, project, list)).filter(
      ({ name, title, description }) => typeof term !== 'string' || holds([name ?? title, name && description], term),
    );
  const numbered =
    (kind: 'issues' | 'mergeRequests', show: typeof issueObject) =>
    ({ iid }: Json): Json | undefined => {
      const row = listed(call, [project], kind).find((each) => String(each.iid) === iid);
      return row && show(call, row);
    };
  return {
    id: gid('Project', project.id),
    name: project.name,
    fullPath: projectPath(call.state, project),
    webUrl: webUrl(within(call, project.id)),
    openIssuesCount: project.issues.filter(({ state }) => state === 'opened').length,
    labels: (args: PageArgs & Json) =>
      connectionOf(search('labels', args.searchTerm, args.includeAncestorGroups), labelObject, args),
    milestones: (args: PageArgs & Json) =>
      connectionOf(search('milestones', args.searchTitle, args.includeAncestors), milestoneObject, args),
    issue: numbered('issues', issueObject),
    issues: (args: ListArgs) => issuesIn(call, [project], args),
    mergeRequest: numbered('mergeRequests', mergeRequestObject),
    mergeRequests: (args: ListArgs) => mergeRequestsIn(call, [project], args),
    pipelines: (args: PipelineFilters) => pipelinesOf(within(call, project.id), args),
    releases: (page: PageArgs) =>
      connectionOf(
        project.releases.toReversed(),
        ({ tag_name }) => ({ tagName: tag_name, commit: () => commitObject(resolve(project, tag_name)!) }),
        page,
      ),
    repository: {
      rootRef: project.default_branch,
      commits: ({ ref, ...page }: PageArgs & { ref: string }) =>
        connectionOf(ancestry(project, resolve(project, ref)), commitObject, page),
    },
  };
}

function currentUserObject(call: RouteCall): Json {
  const isIn = (people: UserRef[] = []): boolean => people.some(({ id }) => id === call.user.id);
  const mergeRequests = (peopleOf: (mr: IssuableRecord, args: Json) => UserRef[] | undefined) => (args: ListArgs) =>
    mergeRequestsIn(call, call.state.projects, args, (mr) => isIn(peopleOf(mr, args)));
  return {
    ...userObject(call, call.user),
    assignedMergeRequests: mergeRequests(({ assignees }) => assignees),
    authoredMergeRequests: mergeRequests(({ author, assignees = [] }, { includeAssigned }) => [
      author,
      ...(includeAssigned ? assignees : []),
    ]),
    reviewRequestedMergeRequests: mergeRequests(({ reviewers }) => reviewers),
    todos({ action, ...page }: PageArgs & { action?: unknown[] }) {
      const rows = todosOf(call).filter(
        (todo) => todo.state === 'pending' && (action?.includes(todo.action_name) ?? true),
      );
      const todoObject = (todo: Json): Json => ({
        ...todo,
        action: todo.action_name,
        targetUrl: showTodo(call, todo).target_url,
      });
      return connectionOf(rows, todoObject, page);
    },
  };
}

export const queries = {
  currentUser: (_args: Json, call: RouteCall): Json => currentUserObject(call),

  issues: (args: ListArgs, call: RouteCall): Json => issuesIn(call, call.state.projects, args),

  projects: (page: PageArgs, call: RouteCall): Json =>
    connectionOf(call.state.projects, (project) => projectObject(call, project), page),

  users({ usernames, ...page }: PageArgs & { usernames?: string[] }, call: RouteCall): Json {
    const users = call.state.users.filter(({ username }) => usernames?.includes(username) ?? true);
    return connectionOf(users, (user) => userObject(call, user), page);
  },

  namespace({ fullPath }: { fullPath: string }, call: RouteCall): Json | undefined {
    // Unlike REST, GraphQL takes no id for a path.
    const holder = /^\d+$/.test(fullPath)
      ? undefined
      : (projectAt(call.state, fullPath) ?? findNamespace(call.state, fullPath));
    return holder && namespaceObject(call, holder, fullPath);
  },

  project({ fullPath }: { fullPath: string }, call: RouteCall): Json | undefined {
    const project = projectAt(call.state, fullPath);
    return project && projectObject(call, project);
  },

  workItem({ id }: { id: string }, call: RouteCall): Json | undefined {
    const issue = issueWithId(call.state, idIn('WorkItem', id));
    return issue && itemObject(call, issue);
  },
};
