import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { startStandIn } from '../../src/stand-in/index.js';
import { cellName, groupBy } from '../report/report.js';
import type { MatrixCell, ReplayOptions } from './matrix.js';
import { type Findings, Rig } from './rig.js';

async function runOnOneRig(options: ReplayOptions, cells: MatrixCell[], findings: Findings): Promise<void> {
  const root = realpathSync(mkdtempSync(join(options.filesDir ?? tmpdir(), 'mcp-progress-gate-')));
  const removeRoot = (): void => rmSync(root, { recursive: true, force: true });
  process.once('exit', removeRoot);
  const gitlab = await startStandIn({ port: options.gitlabPort });
  const rig = new Rig(options, gitlab, root, findings);
  try {
    for (const cell of cells) await rig.run(cell);
  } finally {
    await rig.close();
    await gitlab.close();
    process.off('exit', removeRoot);
    removeRoot();
  }
}

export async function replay(options: ReplayOptions): Promise<Findings> {
  const { sessions, targets, revisions, surfaces } = options;
  const cells = [...targets.keys()].flatMap((mode) =>
    revisions.flatMap((revision) => surfaces.map((surface) => ({ mode, revision, surface }))),
  );
  const rows = sessions.map(({ name, title, file }) => ({ id: name, title, source: file }));
  const findings: Findings = { rows, cells, outcomes: [], timelines: [] };
  process.setMaxListeners(0); // Each rig cleans up at exit.
  const limit = pLimit(options.gitlabPort ? 1 : options.jobs);
  // Starting servers is much of the cost. Ours keeps nothing from a call, so one process can serve every revision.
  const groups = groupBy(cells, (cell) => (options.ownServer ? cell.mode + cell.surface : cellName(cell)));
  await Promise.all(groups.map((group) => limit(() => runOnOneRig(options, group, findings))));
  const order = ({ row, cell }: Findings['outcomes'][number]): number =>
    rows.findIndex(({ id }) => id === row) * cells.length + cells.indexOf(cell as MatrixCell);
  findings.outcomes.sort((a, b) => order(a) - order(b));
  return findings;
}
