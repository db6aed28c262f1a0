/**
 * Pipeline 41560 of demo/app, to try a diagnosis on: one test fails on two Node versions, a runner breaks, a child pipeline
 * does not compile, and neither an allowed failure nor an old attempt counts.
 */
import type { JobRecord, PipelineRecord } from './ci-records.js';
import { failedJobLog } from './runner-log.js';

const passing = (area: string): string =>
  Array.from({ length: 150 }, (_, i) => `  ✓ ${area} reports an error for bad input ${i + 1} (2 ms)\n`).join('');

const install = '$ npm ci\nnpm warn deprecated glob@7.2.3: no longer supported\nadded 412 packages in 9s\n';

export const unitLog = failedJobLog({
  script: `${install}$ npm test
PASS test/login.test.js
${passing('login')}FAIL test/cart.test.js
  ● cart › adds tax to the total

    expect(received).toBe(expected) // Object.is equality

    Expected: 110
    Received: 108

      at Object.toBe (test/cart.test.js:14:25)

PASS test/orders.test.js
${passing('orders')}
Tests:       1 failed, 300 passed, 301 total
`,
  afterScript: '$ docker compose down\nError response from daemon: No such container: app-db\n',
});

const compileLog = failedJobLog({
  script: `${install}$ npx tsc\nsrc/checkout.ts(31,7): error TS2322: Type 'string' is not assignable to type 'number'.\n`,
  verdict: 'Job failed: exit code 2',
});

const brokenRunnerLog = failedJobLog({
  prepare: 'ERROR: Preparation failed: write /var/lib/docker/tmp/layer: no space left on device\n',
  verdict: 'Job failed (system failure): no space left on device',
});

const tests = [
  { status: 'success', classname: 'cart', name: 'starts empty' },
  { status: 'failed', classname: 'cart', name: 'adds tax to the total', system_output: 'Expected 110, received 108' },
];

export const pipelines = (): PipelineRecord[] => [
  { id: 41560, ref: 'feature/task-01', statuses: ['failed'] },
  { id: 41561, ref: 'feature/task-01', statuses: ['failed'], source: 'parent_pipeline' },
];

export function jobs(): JobRecord[] {
  const job = (id: number, name: string, more: Partial<JobRecord>): JobRecord => ({
    ...{ id, name, stage: 'test', pipeline_id: 41560, statuses: ['failed'] },
    ...more,
  });
  return [
    job(9010, 'build', {
      stage: 'build',
      retried: true,
      failure_reason: 'runner_system_failure',
      log: brokenRunnerLog,
    }),
    job(9011, 'build', { stage: 'build', statuses: ['success'] }),
    job(9012, 'unit: [node20]', { log: unitLog, tests }),
    job(9013, 'unit: [node22]', { log: unitLog }),
    job(9014, 'audit', { allow_failure: true }),
    job(9015, 'e2e', { failure_reason: 'runner_system_failure', log: brokenRunnerLog }),
    job(9016, 'web', { failure_reason: 'unknown_failure', downstream: { project_id: 1, id: 41561 } }),
    job(9017, 'typecheck', { pipeline_id: 41561, log: compileLog }),
  ];
}
