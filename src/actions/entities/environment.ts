import { fields } from '../../core/action/index.js';

/** @route GET /projects/:id/environments/:environment_id */
export interface Environment {
  id: number;
  name?: string;
  state?: string;
}

export const DEPLOYMENT_TIERS = ['production', 'staging', 'testing', 'development', 'other'] as const;

export const environmentRow = fields<Environment>('id name state tier external_url');

export const environmentView = fields<Environment>(`
  id name state tier external_url description auto_stop_at updated_at last_deployment.id last_deployment.status
  last_deployment.ref last_deployment.sha last_deployment.created_at last_deployment.user.username`);
