import { fields } from '../../core/action/index.js';

/** @route GET /projects/:id/milestones */
export interface Milestone {
  id: number;
  iid: number;
  title?: string;
  description?: string | null;
  project_id?: number;
  group_id?: number;
  start_date?: string | null;
  due_date?: string | null;
}

export const milestoneRowView = fields<Milestone>('id iid title state start_date due_date group_id project_id');
