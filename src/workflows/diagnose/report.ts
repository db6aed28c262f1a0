import { estimateTokens, type JsonObject, listed, shorten } from '../../core/action/index.js';
import { excerptOf } from '../../actions/job/log/excerpt.js';
import type { Examined } from './evidence.js';
import { type Fault, faultOf } from './fault.js';
import type { VisitedPipeline } from './walk.js';

/** All failures share this budget. Each gets at least a short excerpt, so more than three can exceed it. */
const TOKENS = 1200;
const EXCERPT_TOKENS = { least: 150, most: 500 };
const TESTS = 8;
const MAX_GROUPS = 8;
const MAX_NAMES = 8;

export interface FailureGroup {
  readonly fault: Fault;
  /** The report shows the first job's evidence for the whole group. */
  readonly jobs: [Examined, ...Examined[]];
}

/** Jobs that fail alike, together. What fails the pipeline comes first, and jobs without evidence last. */
export function groupAlike(jobs: Examined[]): FailureGroup[] {
  const groups = new Map<string, FailureGroup>();
  for (const job of jobs) {
    const fault = faultOf(job);
    const { reason, cause, isUnread, downstream, pipeline } = job;
    const key = JSON.stringify([
      fault,
      reason,
      cause?.signature,
      isUnread,
      downstream,
      pipeline.project,
      pipeline.failsRoot,
    ]);
    if (!groups.get(key)?.jobs.push(job)) groups.set(key, { fault, jobs: [job] });
  }
  const rank = ({ jobs: [first] }: FailureGroup): number => (first.pipeline.failsRoot ? 0 : 2) + Number(first.isUnread);
  return [...groups.values()].sort((a, b) => rank(a) - rank(b));
}

export function describeGroups(groups: FailureGroup[], root: string): JsonObject {
  const shown = groups.slice(0, MAX_GROUPS);
  const all = groups.flatMap(({ jobs }) => jobs);
  const facts = shown.map((group) => factsOf(group, all, root, Math.ceil(TESTS / shown.length)));
  const share = (TOKENS - estimateTokens(JSON.stringify(facts))) / shown.filter(({ jobs }) => jobs[0].cause).length;
  const tokens = Math.min(EXCERPT_TOKENS.most, Math.max(EXCERPT_TOKENS.least, share));
  const others = groups.slice(MAX_GROUPS).flatMap(({ jobs }) => jobs);
  return {
    failures: shown.map(({ jobs: [{ cause }] }, index) => ({
      ...facts[index],
      ...(cause?.lines.length && { excerpt: excerptOf(cause.lines, tokens) }),
    })),
    ...(others.length > 0 && { other_failed_jobs: namesOf(others.map(label)) }),
  };
}

export function namesOf(names: string[]): string {
  return listed(
    names.map((name) => shorten(name, 80)),
    MAX_NAMES,
  );
}

/** Where a failure is, if not in the pipeline that was asked about. */
export function placeOf({ id, project, via, failsRoot }: VisitedPipeline, root: string): JsonObject {
  if (via.length === 0) return {};
  return {
    ...(project !== root && { project_id: project }),
    pipeline_id: id,
    triggered_by: shorten(via.join(' > '), 160),
    ...(!failsRoot && { fails_parent: false }),
  };
}

const label = ({ name, id }: Examined): string => `${shorten(name, 60)} (${id})`;

function factsOf({ fault, jobs }: FailureGroup, all: Examined[], root: string, maxTests: number): JsonObject {
  const [{ id, name, reason, cause, isUnread, downstream, pipeline }, ...alike] = jobs;
  const suites = [...new Set(jobs.flatMap(({ suite }) => suite ?? []))];
  const tests = [...new Set(suites.flatMap((suite) => suite.tests))].slice(0, maxTests);
  const pooled = suites.some((suite) => all.some((job) => job.suite === suite && !jobs.includes(job)));
  return {
    job: shorten(name, 100),
    job_id: id,
    ...placeOf(pipeline, root),
    fault,
    failure_reason: reason,
    ...(cause?.verdict && { exit: cause.verdict }),
    ...(downstream && { downstream_pipeline: downstream }),
    ...(alike.length > 0 && { [isUnread ? 'also' : 'fail_alike']: namesOf(alike.map(label)) }),
    ...(isUnread && { log: 'not read' }),
    ...(cause?.isCutShort && { log: "ends at the runner's size limit, so the cause may be missing" }),
    ...(tests.length > 0 && {
      failed_test_count: suites.reduce((sum, { failed }) => sum + failed, 0),
      failed_tests: tests,
      ...(pooled && { tests_are_from: 'all parallel copies of the job' }),
    }),
  };
}
