import { fields } from '../../core/action/index.js';

/** @route GET /projects/:id/milestones */
export interface Milestone {
  id: number;
  iid: number;
}

export const milestoneRowView = fields<Milestone>('id iid title state start_date due_date group_id');
