import { fields } from '../../core/action/index.js';

/** @route GET /personal_access_tokens/:id */
export interface AccessToken {
  id: number;
  created_at?: string;
  expires_at?: string | null;
}

export const accessTokenRow = fields('id name scopes active expires_at last_used_at');
export const accessTokenView = [...accessTokenRow, ...fields('description revoked user_id created_at')];
