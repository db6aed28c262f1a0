import { fields } from '../../core/action/index.js';

/** @route GET /groups/:id */
export interface Group {
  id: number;
  full_path?: string;
  visibility?: string;
  parent_id?: number | null;
  marked_for_deletion_on?: string | null;
}

export const groupView = fields<Group>(
  'id name full_path description visibility parent_id marked_for_deletion_on web_url',
);

export const groupRowView = fields<Group>('id name full_path visibility statistics.storage_size custom_attributes');
