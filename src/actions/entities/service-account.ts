import { fields } from '../../core/action/index.js';

/** @route GET /groups/:id/service_accounts */
export interface ServiceAccount {
  id: number;
}

export const serviceAccountRow = fields<ServiceAccount>('id username name email');
export const serviceAccountView = [...serviceAccountRow, 'unconfirmed_email'];
