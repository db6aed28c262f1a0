import pLimit from 'p-limit';
import { allOf } from '../common/all-of.js';
import { groupBy } from '../common/lists.js';
import type { Findings, Outcome, Row } from '../report/types.js';
import type { Plan } from '../run/plan.js';
import type { MatrixCell } from './matrix.js';
import { type Observer, SessionRunner } from './session-runner.js';
import { withSandbox } from './sandbox.js';

/** Plays every session on every server, in every revision and on every surface. */
export async function replay(plan: Plan, observer?: Observer): Promise<Findings> {
  const { sessions, servers, revisions, surfaces } = plan;
  const columns = (sessions.length > 0 ? servers : []).map((server) => {
    const { name, mode } = server;
    const own = revisions.flatMap((revision) => surfaces.map((surface) => ({ server: name, mode, revision, surface })));
    return { server, cells: own };
  });
  const cells: MatrixCell[] = columns.flatMap((column) => column.cells);
  const rows = sessions.map(({ name, title, file }): Row => ({ kind: 'session', id: name, title, source: file }));
  const findings: Findings = { rows, cells, outcomes: [], timelines: [] };
  const fixedPorts = servers.some(({ gitlabPort, upstreams }) => gitlabPort || upstreams.some(({ port }) => port));
  const limit = pLimit(fixedPorts ? 1 : plan.jobs);
  // Starting servers is much of the cost. Ours keeps nothing from a call, so one process can serve every revision.
  const key = ({ revision, surface }: MatrixCell): string => (plan.ownServer ? surface : revision + surface);
  const runs = columns.flatMap(({ server, cells: own }) =>
    groupBy(own, key).map((group) =>
      limit(() =>
        withSandbox(plan, server, (sandbox) => new SessionRunner(plan, server, sandbox, findings, observer).run(group)),
      ),
    ),
  );
  await allOf(runs);
  const order = ({ row, cell }: Outcome): number =>
    rows.findIndex(({ id }) => id === row) * cells.length + cells.indexOf(cell as MatrixCell);
  findings.outcomes.sort((a, b) => order(a) - order(b));
  return findings;
}
