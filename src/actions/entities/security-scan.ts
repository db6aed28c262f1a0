import { under, type View } from '../../core/action/index.js';

interface SecurityScan {
  name: string;
  status: string;
  errors?: string[];
  warnings?: string[];
}

/** By report type. A type that no job of the pipeline reported is null. */
export type ScanSummary = Partial<
  Record<string, { vulnerabilities_count?: number | null; scans?: SecurityScan[] } | null>
>;

/** The report types that GitLab compares for a merge request. */
export const COMPARED_TYPES = [
  'sast',
  'secret_detection',
  'dependency_scanning',
  'container_scanning',
  'dast',
  'api_fuzzing',
  'coverage_fuzzing',
] as const;

export const SCAN_TYPES = [...COMPARED_TYPES, 'cluster_image_scanning'] as const;

export function scanSummaryView(types: readonly string[], ofScan: string): View {
  return types.flatMap((type) => under(type, ['vulnerabilities_count', ...under('scans.nodes', ofScan)]));
}
