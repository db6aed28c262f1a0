/** Pipelines and jobs as the schema's objects. */
import { stripVTControlCharacters } from 'node:util';
import type { JobRecord, PipelineRecord } from '../ci-records.js';
import type { Json } from '../json.js';
import { findUser, projectOf } from '../lookup.js';
import type { RouteCall } from '../route.js';
import { showJob, showPipeline } from '../routes/ci.js';
import { statusOf } from '../runs.js';
import { connectionOf, gid, type PageArgs } from './conventions.js';

export type PipelineFilters = PageArgs & { ref?: string; status?: string; username?: string; updatedAfter?: string };

const MAX_TAIL_LINES = 100;

/** GitLab's HTML also has an element for each colour and section, so its own is longer. */
function tailAsHtml(log: string, lastLines: number): string {
  const lines = stripVTControlCharacters(log.replace(/section_(start|end):\S+\r/g, ''))
    .trimEnd()
    .split('\n');
  const escaped = lines
    .slice(-Math.min(lastLines, MAX_TAIL_LINES))
    .map((line) => line.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;'));
  return `<span>${escaped.join('<br/>')}</span>`;
}

function timesOf({ status, duration, queued_duration }: Json): Json {
  const seconds = typeof duration === 'number' ? Math.trunc(duration) : null;
  return { status: String(status).toUpperCase(), duration: seconds, queuedDuration: queued_duration };
}

function jobObject(call: RouteCall, job: JobRecord): Json {
  const isTrigger = job.downstream !== undefined;
  return {
    ...timesOf(showJob(call, job)),
    id: gid(isTrigger ? 'Ci::Bridge' : 'Ci::Build', job.id),
    name: job.name,
    allowFailure: job.allow_failure === true,
    trace: job.log && { htmlSummary: ({ lastLines }: { lastLines: number }) => tailAsHtml(job.log ?? '', lastLines) },
  };
}

export function pipelineObject(call: RouteCall, pipeline: PipelineRecord): Json {
  const shown = showPipeline(call, pipeline);
  return {
    ...timesOf(shown),
    ...{ id: gid('Ci::Pipeline', pipeline.id), ref: shown.ref, sha: shown.sha, createdAt: shown.created_at },
    jobs({
      jobKind,
      statuses,
      retried,
      ...page
    }: PageArgs & { jobKind?: string; statuses?: string[]; retried?: boolean }) {
      const jobs = projectOf(call)
        .jobs.filter((job) => job.pipeline_id === pipeline.id)
        .filter((job) => !jobKind || (jobKind === 'BUILD') === (job.downstream === undefined))
        .filter((job) => retried === undefined || retried === (job.retried === true))
        .filter((job) => statuses?.includes(statusOf(job).toUpperCase()) ?? true);
      return connectionOf(jobs.reverse(), (job) => jobObject(call, job), page);
    },
  };
}

/** Newest first, without child pipelines. */
export function pipelinesOf(call: RouteCall, { ref, status, username, updatedAfter, ...page }: PipelineFilters): Json {
  const rows = projectOf(call)
    .pipelines.filter((each) => each.source !== 'parent_pipeline' && (ref ?? each.ref) === each.ref)
    .filter((each) => !status || status === statusOf(each).toUpperCase())
    .filter((each) => !username || username === (findUser(call.state, each.user_id) ?? call.user).username)
    .filter((each) => !updatedAfter || (each.created_at ?? '') >= updatedAfter);
  return connectionOf(
    rows.sort((a, b) => b.id - a.id),
    (pipeline) => pipelineObject(call, pipeline),
    page,
  );
}
