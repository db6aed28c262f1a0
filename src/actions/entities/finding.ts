// What vulnerabilities and a pipeline's findings have in common.
// Their `details`, and the summary, headers and bodies of their evidence, hold what a scanner matched: never ask for them.
import { under, type View } from '../../core/action/index.js';

/** The members of all kinds of location. */
interface FindingLocation {
  file?: string | null;
  start_line?: string | null;
  dependency?: { version?: string | null; package?: { name?: string | null } | null } | null;
  image?: string | null;
  request_method?: string | null;
  hostname?: string | null;
  path?: string | null;
  param?: string | null;
}

export interface Finding {
  title?: string | null;
  severity?: string | null;
  state?: string | null;
  report_type?: string | null;
  description?: string | null;
  location?: FindingLocation | null;
  identifiers?: { name?: string | null }[] | null;
  evidence?: {
    request?: { method?: string | null; url?: string | null } | null;
    response?: { status_code?: number | null } | null;
  } | null;
}

export type ShownFinding = Omit<Finding, 'location' | 'identifiers' | 'evidence'> & {
  location?: string;
  identifiers?: string;
  evidence?: string;
};

/** From the worst. */
export const SEVERITIES = ['CRITICAL', 'HIGH', 'MEDIUM', 'LOW', 'UNKNOWN', 'INFO'] as const;

const DEPENDENCY = 'dependency.version dependency.package.name';

export const locationView: View = Object.entries({
  Sast: 'file start_line',
  SecretDetection: 'file start_line',
  CoverageFuzzing: 'file start_line',
  DependencyScanning: `file ${DEPENDENCY}`,
  ContainerScanning: `image ${DEPENDENCY}`,
  ClusterImageScanning: `image ${DEPENDENCY}`,
  Dast: 'request_method hostname path param',
}).flatMap(([kind, names]) => under(`location.VulnerabilityLocation${kind}`, names));

export const evidenceView = under('evidence', 'request.method request.url response.status_code');

/** Flat enough for a table, and without the places where a secret would be. */
export function shownFinding({ location, identifiers, evidence, ...finding }: Finding): ShownFinding {
  const { request, response } = evidence ?? {};
  return {
    ...finding,
    // Some scanners quote the secret there, in a form that no mask knows.
    ...(finding.report_type === 'SECRET_DETECTION' && { description: undefined }),
    location: location ? locationText(location) : undefined,
    identifiers: joined(identifiers?.map(({ name }) => name) ?? [], ', '),
    evidence: joined([joined([request?.method, bareUrl(request?.url)], ' '), response?.status_code], ' answered '),
  };
}

function locationText(location: FindingLocation): string | undefined {
  const { file, start_line, dependency, image, request_method, hostname, path, param } = location;
  const url = joined([bareUrl(hostname), bareUrl(path)], '');
  const place = joined([file, start_line], ':') ?? image ?? joined([request_method, url, param && `(${param})`], ' ');
  return joined([joined([dependency?.package?.name, dependency?.version], '@'), place], ' in ');
}

/** A scanner's request may carry a session in its query, or a password before its host. */
function bareUrl(url: string | null | undefined): string | undefined {
  return url?.replace(/[?#;].*/s, '').replace(/\/\/[^/]*@/, '//');
}

function joined(parts: readonly (string | number | null | undefined)[], separator: string): string | undefined {
  return parts.filter(Boolean).join(separator) || undefined;
}
