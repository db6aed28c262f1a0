// What a comparison shows, and each reason why it may not be the whole truth.
import { type JsonObject, listed } from '../../core/action/index.js';
import { SEVERITIES, type ShownFinding, shownFinding } from '../../actions/entities/finding.js';
import { COMPARED_TYPES } from '../../actions/entities/security-scan.js';
import { jobsWithoutScan, type PipelineScans, type ReportComparison, type SecurityState } from './read.js';

/** GitLab compares this many of a scan's findings of each severity, and reports this many, unless a feature flag is on. */
const GITLAB_LIMIT = 25;
const MAX_SHOWN = { added: 30, fixed: 10 };

export function securityVerdict(state: SecurityState): JsonObject {
  const { pipeline, scans, comparisons } = state;
  const scanned = [...new Set(comparisons.map(({ type }) => type))];
  const added = findingsIn(comparisons, 'added');
  // What a broken scan did not report is not fixed.
  const whole = comparisons.filter(({ type }) => !state.awaited && isWhole(scans, type));
  const fixed = findingsIn(whole, 'fixed');
  const caveats = [...new Set(caveatsOf(state))];
  return {
    verdict: verdictOf(state, added, caveats),
    ...(caveats.length > 0 && { caveats }),
    ...shown('added', added),
    ...shown('fixed', fixed),
    scanned,
    not_scanned: COMPARED_TYPES.filter((type) => !scanned.includes(type)),
    pipeline_id: pipeline?.id,
  };
}

function verdictOf({ awaited, comparisons }: SecurityState, added: ShownFinding[], caveats: string[]): string {
  if (added.some(({ state }) => state !== 'DISMISSED')) return 'new_findings';
  if (awaited) return 'pending';
  if (comparisons.length === 0) return 'not_scanned';
  return caveats.length > 0 ? 'inconclusive' : 'no_new_findings';
}

function* caveatsOf({ pipeline, scans, comparisons, awaited }: SecurityState): Generator<string> {
  if (!pipeline) yield 'Its latest commit has no pipeline that can be read, so nothing is known to be scanned.';
  else if (awaited) yield `Not final: ${awaited}.`;
  else if (comparisons.length === 0) yield 'GitLab has no security scan of its pipeline. This is no all-clear.';

  for (const each of scans) {
    if (!each.summary)
      yield `The scans of pipeline #${each.pipeline.id} are hidden: they need Ultimate and the Developer role.`;
    if (awaited || !each.summary) continue;
    const silent = jobsWithoutScan(each).map(({ name, status }) => `${name} (${status.toLowerCase()})`);
    if (silent.length > 0) yield `GitLab has no report from ${listed(silent, 10)}.`;
    for (const [type, section] of Object.entries(each.summary)) {
      for (const { name, status } of section?.scans ?? [])
        if (status !== 'SUCCEEDED')
          yield `The findings of ${name} are missing: ${status.toLowerCase().replaceAll('_', ' ')}.`;
      if ((section?.vulnerabilities_count ?? 0) > GITLAB_LIMIT)
        yield `${type} has ${section?.vulnerabilities_count} findings, and GitLab may compare only ${GITLAB_LIMIT} of each severity. security_finding.list has all.`;
    }
  }

  for (const { type, status, status_reason, report } of comparisons) {
    if (status === 'PARSING') continue;
    if (status !== 'PARSED' || !report)
      yield `GitLab could not compare ${type}: ${status_reason ?? 'it gave no reason'}`;
    else if (report.base_report_out_of_date)
      yield `The target branch's scan is out of date (${report.base_report_created_at?.slice(0, 10)}). Run a pipeline there, or rebase.`;
    else if (!report.base_report_created_at && report.added?.length)
      yield 'The target branch has no scan to compare with, so old findings count as added.';
  }
}

function isWhole(scans: readonly PipelineScans[], type: string): boolean {
  return scans.every(
    (each) =>
      jobsWithoutScan(each).length === 0 &&
      (each.summary?.[type]?.scans ?? []).every(({ status }) => status === 'SUCCEEDED'),
  );
}

function findingsIn(comparisons: readonly ReportComparison[], side: 'added' | 'fixed'): ShownFinding[] {
  const rank = ({ severity }: ShownFinding): number => SEVERITIES.findIndex((each) => each === severity);
  return comparisons
    .flatMap(({ type, report }) => (report?.[side] ?? []).map((each) => shownFinding({ ...each, report_type: type })))
    .sort((one, other) => rank(one) - rank(other));
}

function shown(side: 'added' | 'fixed', findings: readonly ShownFinding[]): JsonObject {
  if (findings.length === 0) return {};
  const rows = findings.slice(0, MAX_SHOWN[side]).map(({ severity, report_type, title, location, state }) => ({
    severity,
    report_type,
    title,
    location,
    ...(state === 'DISMISSED' && { state }),
  }));
  return {
    [side]: rows,
    ...(findings.length > rows.length && { [`${side}_not_shown`]: findings.length - rows.length }),
  };
}
