import { fields } from '../../core/action/index.js';

/** @route GET /user */
export interface User {
  id: number;
  username?: string;
}

/** @route GET /user */
export interface CurrentUser extends User {
  is_admin?: boolean;
}

/** @route GET /projects/:id/members/:user_id */
export interface Member {
  access_level: number;
  member_role?: { id: number } | null;
}

export const userRowView = fields<User>('id username name state');

export const userStatusView = fields('emoji message availability clear_status_at');
