/** A pipeline of platform/tools/cli to watch. Its integration tests meet an outage, and pass when retried. */
import type { JobRecord } from '../ci-records.js';
import { failedJobLog } from '../runner-log.js';
import type { ProjectRecord } from '../state.js';

const [PARENT, CHILD] = [48200, 48201];

const OUTAGE = failedJobLog({
  script: `$ npm ci
npm error code ETIMEDOUT
npm error network request to https://registry.example.com/commander failed, reason: connect ETIMEDOUT 203.0.113.7:443
npm error network This is a problem related to network connectivity.
`,
});

export function addReleasePipeline(cli: ProjectRecord): void {
  cli.pipelines.push(
    { id: PARENT, ref: 'main', name: 'Release 2.4.0', timed: true, statuses: ['created'] },
    { id: CHILD, ref: 'main', source: 'parent_pipeline', timed: true, statuses: ['created'] },
  );
  const job = (
    stage: string,
    name: string,
    seconds: number,
    plan?: Partial<JobRecord['plan']>,
    more?: Partial<JobRecord>,
  ): void =>
    void cli.jobs.push({
      ...{ id: PARENT * 10 + cli.jobs.length, pipeline_id: PARENT, stage, name, statuses: ['created'] },
      ...{ plan: { seconds, status: 'success', ...plan }, ...more },
    });
  const audit = failedJobLog({ script: '$ npm audit\n1 moderate severity vulnerability\n' });

  job('build', 'compile', 5);
  job('build', 'docs', 3);
  job('test', 'audit', 3, { status: 'failed', log: audit }, { allow_failure: true });
  job('test', 'integration', 9, { status: 'failed', log: OUTAGE });
  job('test', 'lint', 4);
  job('test', 'unit', 14);
  job('release', 'packages', 0, {}, { downstream: { project_id: cli.id, id: CHILD } });
  job('release', 'publish', 5, { status: 'manual' }, { allow_failure: true });
  for (const [index, system] of ['linux', 'macos', 'windows'].entries())
    job('package', system, 4 + 2 * index, {}, { pipeline_id: CHILD });
  job('verify', 'install', 4, {}, { pipeline_id: CHILD });
}
