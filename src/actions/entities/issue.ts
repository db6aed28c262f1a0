import { fields } from '../../core/action/index.js';

/** @route GET /projects/:id/issues/:iid */
export interface Issue {
  description?: string | null;
  confidential?: boolean;
}

export const issueView = fields(`
  id iid project_id title description state confidential labels author.username assignees.username milestone.title
  due_date created_at updated_at web_url`);

export const issueRowView = fields('iid title state labels assignees.username updated_at');
