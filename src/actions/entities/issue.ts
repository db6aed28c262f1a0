import { fields } from '../../core/action/index.js';

/** @route GET /projects/:id/issues/:iid */
export interface Issue {
  iid: number;
  title?: string;
  description?: string | null;
  state?: string;
  confidential?: boolean;
  due_date?: string | null;
  references?: { full?: string };
  epic?: { iid?: number; group_id?: number; title?: string } | null;
}

/** @route GET /projects/:id/issues/:iid/links */
export interface LinkedIssue extends Issue {
  link_type?: string;
}

/** What the paid tiers add. An iteration that a cadence made has dates and no title. */
const planningView = fields(
  'weight health_status epic.iid epic.title iteration.title iteration.start_date iteration.due_date',
);

export const issueView = [
  ...fields(`
    id iid project_id title description state confidential labels author.username assignees.username milestone.title
    due_date created_at updated_at web_url`),
  ...planningView,
];

export const issueRowView = fields(
  'iid title state labels assignees.username milestone.title due_date weight health_status updated_at',
);
