import { choice, inGroup, inProject, integer, rest, shorten, text } from '../../core/action/index.js';
import { numericId, userFor } from '../params/lookups.js';
import { type Todo, todoRow } from '../entities/todo.js';

const MAX_TEXT_LENGTH = 200;

/** A body is the comment, or else the title again. The start of a comment, on one line, keeps the table. */
function withShortText(todo: Todo): Todo {
  const { body, target } = todo;
  const isNews = body && body !== target?.title;
  return { ...todo, body: isNews ? shorten(body.replace(/\s+/g, ' ').trim(), MAX_TEXT_LENGTH) : undefined };
}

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
      author: userFor('author_id'),
      author_id: integer(),
      project_id: inProject.project_id.optional(),
      group_id: inGroup.group_id.optional(),
    },
    prepare: async ({ project_id, group_id }, call) => ({
      project_id: await numericId(call, 'projects', project_id),
      group_id: await numericId(call, 'groups', group_id),
    }),
    reshape(todos: Todo[] | undefined, input) {
      const wantsWhole = (input as { fields?: string[] }).fields?.some((field) => field === 'body' || field === '*');
      return Array.isArray(todos) && !wantsWhole ? todos.map(withShortText) : todos;
    },
    list: 'todos',
    show: todoRow,
  }),
  rest({
    id: 'user.todo_mark_done',
    tool: 'gitlab_todo_mark_done',
    kind: 'write',
    description: 'Mark one to-do item as done.',
    keywords: 'todo notification dismiss read complete tick off',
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
