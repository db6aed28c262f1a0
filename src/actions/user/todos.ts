import { choice, inGroup, inProject, integer, rest, text } from '../../core/action/index.js';
import { numericId } from '../params/lookups.js';
import { todoRow } from '../entities/todo.js';

export const todoActions = [
  rest({
    id: 'user.todo_list',
    tool: 'gitlab_todo_list',
    everyday: true,
    kind: 'read',
    description: 'List your to-do items: mentions, assignments, review requests and failed pipelines.',
    keywords: 'my todos notifications inbox pending needs attention',
    route: 'GET /todos',
    reach: 'mixed',
    params: {
      state: choice(['pending', 'done'], 'Default pending, without snoozed ones'),
      action: text('Such as assigned, mentioned, directly_addressed, review_requested or build_failed'),
      type: text('Such as Issue, WorkItem, MergeRequest or Commit'),
      author_id: integer(),
      project_id: inProject.project_id.optional(),
      group_id: inGroup.group_id.optional(),
    },
    prepare: async ({ project_id, group_id }, call) => ({
      project_id: await numericId(call, 'projects', project_id),
      group_id: await numericId(call, 'groups', group_id),
    }),
    list: 'todos',
    show: todoRow,
  }),
  rest({
    id: 'user.todo_mark_done',
    tool: 'gitlab_todo_mark_done',
    kind: 'write',
    description: 'Mark one to-do item as done.',
    keywords: 'todo notification dismiss read complete',
    route: 'POST /todos/:id/mark_as_done',
    params: { id: integer("The to-do item's id").required() },
    show: todoRow,
  }),
  rest({
    id: 'user.todo_mark_all_done',
    tool: 'gitlab_todo_mark_all_done',
    kind: 'destructive',
    description: 'Mark all your pending to-do items as done.',
    keywords: 'todos notifications inbox clear dismiss read',
    route: 'POST /todos/mark_as_done',
    params: {},
  }),
];
