import { bounded, defineAction, inJob, integer, text } from '../../core/action/index.js';

export const trace = defineAction({
  id: 'job.trace',
  everyday: true,
  kind: 'read',
  description:
    "Read a CI job's log, cleaned and with line numbers: its last lines by default, a range with start_line, or the lines that hold a text.",
  keywords: 'output console tail grep build logs',
  rest: { route: 'GET /projects/:project_id/jobs/:job_id/trace' },
  params: {
    ...inJob,
    start_line: integer('Read or search from this line on', { minimum: 1 }).notSent(),
    lines: bounded('Most lines to return; default 100', 1, 1000).notSent(),
    search: text('Plain text to find, in any letter case').notSent(),
    context: bounded('Lines around each match; default 2', 0, 20).notSent(),
  },
  run: async (input, call) => (await import('./log/show-log.js')).showLog(input, call),
});
