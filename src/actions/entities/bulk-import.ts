import { fields } from '../../core/action/index.js';

/** @route GET /bulk_imports/:import_id */
export interface BulkImport {
  id?: number;
  status?: string;
  has_failures?: boolean;
}

export const bulkImportView = fields<BulkImport>('id status has_failures source_url created_at updated_at');

export const BULK_IMPORT_ENDS = ['finished', 'timeout', 'failed', 'canceled'];
