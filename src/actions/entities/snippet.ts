import { fields } from '../../core/action/index.js';

/** @route GET /snippets/:id */
export interface Snippet {
  description?: string | null;
  visibility?: string;
  files?: { path: string }[];
}

export const snippetRowView = fields<Snippet>('id title visibility author.username file_name project_id updated_at');

export const snippetView = fields<Snippet>(
  'id title description visibility author.username files.path project_id updated_at web_url',
);
