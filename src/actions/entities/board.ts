import { fields } from '../../core/action/index.js';

/** @route GET /projects/:id/boards/:board_id */
export interface Board {
  id: number | null;
}

export const columnView = fields(`
  id position label.name assignee.username milestone.title iteration.id iteration.title max_issue_count`);

export const boardRow = fields<Board>('id name milestone.title assignee.username labels.name weight');

export const boardView = [
  ...boardRow,
  ...fields('hide_backlog_list hide_closed_list'),
  ...columnView.map((field) => `lists.${field}`),
];
