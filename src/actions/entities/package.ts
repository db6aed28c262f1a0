import { fields } from '../../core/action/index.js';

/** @route GET /projects/:id/packages */
export interface Package {
  id: number;
  name: string;
  version?: string | null;
}

/** @route GET /projects/:id/packages/:package_id/package_files */
export interface PackageFile {
  id: number;
  package_id?: number;
  file_name?: string;
  size?: number | null;
  file_sha256?: string | null;
}

export const packageRow = fields<Package>('id name version package_type status created_at');
