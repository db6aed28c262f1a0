import { fields } from '../../core/action/index.js';

/** @route GET /todos */
export interface Todo {
  body?: string | null;
  created_at?: string;
  target?: { id?: number | string; title?: string } | null;
  project?: { id: number } | null;
  group?: { id: number } | null;
}

export const todoRow = fields<Todo>(`
  id action_name state target_type target.iid target.title target.state project.path_with_namespace group.full_path
  author.username body created_at target_url`);
