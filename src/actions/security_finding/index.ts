import { choice, fields, graphql, list } from '../../core/action/index.js';
import { evidenceView, type Finding, locationView, shownFinding } from '../entities/finding.js';
import { SCAN_TYPES } from '../entities/security-scan.js';
import { ULTIMATE } from '../params/needs.js';
import { findingFilters, PIPELINE, scannedPipeline, withPipelineIid } from '../params/security.js';

/** These filters are text, not enums, and GitLab knows only their lower case. */
const inLowerCase = (values: string[]): string[] => values.map((value) => value.toLowerCase());

export default [
  graphql({
    id: 'security_finding.list',
    tool: 'gitlab_list_security_findings',
    kind: 'read',
    needs: ULTIMATE,
    description: "List all that one pipeline's security scans found, on any branch, whether new or old.",
    keywords: 'vulnerabilities sast dast secret detection dependency container results scanners find',
    query: `${PIPELINE}.securityReportFindings`,
    params: {
      ...scannedPipeline,
      ...findingFilters,
      severity: findingFilters.severity.encoded(inLowerCase),
      state: findingFilters.state.described('Default: all but DISMISSED'),
      report_type: list(choice(SCAN_TYPES.map((type) => type.toUpperCase()))).encoded(inLowerCase),
    },
    exactlyOne: [['pipeline_id', 'pipeline_iid']],
    prepare: withPipelineIid,
    reshape: shownFinding,
    showsCiOutput: true,
    list: 'findings',
    ifEmpty:
      'None matches. GitLab answers the same where no scan ran, or one failed or has expired: vulnerability.pipeline_security_summary tells.',
    show: [...fields<Finding>('severity state report_type title vulnerability.id'), ...locationView],
    more: [
      ...fields('uuid description solution identifiers.name scanner.name false_positive dismissal_reason'),
      ...evidenceView,
    ],
  }),
];
