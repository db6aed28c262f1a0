import { type Call, path } from '../../../core/action/index.js';
import type { Job } from '../../entities/job.js';
import { numbered, readLog } from './read-log.js';
import { LineSearch, Page, Tail } from './selections.js';

interface LogRequest {
  project_id: string;
  job_id: number;
  start_line?: number;
  lines?: number;
  search?: string;
  context?: number;
}

/** The work of `job.trace`. */
export async function showLog(request: LogRequest, call: Call): Promise<object> {
  const { project_id, job_id, start_line, search, lines: limit = 100, context = 2 } = request;
  const plain = start_line ? new Page(start_line, limit) : new Tail(limit);
  const found = search ? new LineSearch(search, context, start_line ?? 1, limit) : undefined;
  const selection = found ?? plain;

  const total = await readLog(call, project_id, job_id, (line) => selection.add(line), found?.wanted);
  const lines = selection.lines();
  const [first, last] = [lines[0]?.number ?? 0, lines.at(-1)?.number ?? 0];

  if (total === 0) {
    // A job without a log and no job at all can both be 404. This read fails for the second.
    const { status } = await call.gitlab.get<Job>(path`/projects/${project_id}/jobs/${job_id}`);
    call.note(`The job has no log: it has not run, or its log was erased. Its status is ${status ?? 'unknown'}.`);
  } else if (start_line && start_line > total) {
    call.note(`start_line is past the end: the log has ${total} lines.`);
  } else if (found) {
    if (found.nextMatch) call.suggest(`More matches: call again with start_line: ${found.nextMatch}.`);
    if (found.matches === 0) call.note('No line holds that text. search is plain text, not a pattern.');
  } else if (last < total) {
    call.suggest(`More follows: call again with start_line: ${last + 1}.`);
  } else if (first > 1 && !start_line) {
    const earlier = Math.max(1, first - lines.length);
    call.suggest(`For earlier lines call again with start_line: ${earlier}, or with search: "<text>".`);
  }
  return {
    job_id,
    total_lines: total,
    ...(found && { matches: found.matches }),
    truncated: found ? found.nextMatch !== undefined : lines.length < total,
    trace: lines.map(numbered).join('\n'),
  };
}
