import { type Cell, describe, type Outcome, type Report, timelineOf, type Verdict } from '../report/report.js';
import { Breakdown, Client, type ClientOptions, UnspokenRevision } from '../wire/client.js';
import type { OpenWire } from '../wire/wire.js';
import { type Evidence, probe, reportsOnce, type Tool } from './probe.js';
import { type Rule, rules } from './rules.js';

export interface CheckOptions extends Pick<ClientOptions, 'timeoutMs' | 'trace' | 'anyRevision'> {
  tool: Tool;
  /** Starts the server afresh, where the gate runs it. */
  open: () => OpenWire;
  revisions: string[];
  waived: string[];
  inFlightMs: number;
}

type Findings = Pick<Report, 'rows' | 'cells' | 'outcomes' | 'timelines'>;

/** Why the calls prove nothing good, if they do not. */
function doubt(evidence: Evidence): string | undefined {
  const { alone } = evidence;
  if (reportsOnce(evidence)) return 'only the first call sent frames; choose a tool that does its work every time';
  const failed = alone.find(({ result, frames }) => result && result.outcome !== 'ok' && frames.length === 0)?.result;
  if (failed) return `the call failed; check --tool and --args: ${describe(failed)}`;
  if (alone.some(({ frames }) => frames.length > 0)) return undefined;
  return 'the tool sent no frames; choose a tool that reports progress, and a transport that carries it';
}

async function checkRevision(options: CheckOptions, revision: string, findings: Findings): Promise<void> {
  const { tool, timeoutMs, inFlightMs } = options;
  const elicitation = tool.answers !== undefined;
  const client = new Client(options.open(), { ...options, revision, elicitation, getStream: true });
  const evidence: Evidence = { client, inFlightMs, alone: [], together: [] };
  let breakdown: Breakdown | undefined;
  try {
    await client.connect();
    await probe(evidence, tool, timeoutMs);
  } catch (error) {
    if (!(error instanceof Breakdown)) throw error;
    breakdown = error;
  } finally {
    await client.wire.close();
  }

  const unproven = breakdown?.message ?? doubt(evidence);
  function verdictOn({ id, judge }: Rule): Verdict {
    if (breakdown instanceof UnspokenRevision) {
      return { status: options.anyRevision ? 'n/a' : 'unjudged', notes: [breakdown.message] };
    }
    // A fault that was seen stands, whatever happened next. Calls cut short, or not repeated, cannot be compared.
    const verdict = judge(evidence);
    const compares = ['any-token', 'no-crossing', 'same-result'].includes(id);
    if (verdict.status !== 'fail' || ((breakdown || reportsOnce(evidence)) && compares)) {
      return unproven ? { status: 'unjudged', notes: [unproven] } : verdict;
    }
    return options.waived.includes(id) ? { ...verdict, status: 'waived' } : verdict;
  }

  const cell: Cell = { mode: client.wire.kind, revision };
  findings.cells.push(cell);
  findings.outcomes.push(...rules.map((rule): Outcome => ({ row: rule.id, cell, ...verdictOn(rule) })));
  findings.timelines.push(...client.calls.map((call) => timelineOf(call, cell, tool.name)));
}

export async function check(options: CheckOptions): Promise<Findings> {
  const rows = rules.map(({ id, title, level, source }) => ({ id, title, level, source }));
  const findings: Findings = { rows, cells: [], outcomes: [], timelines: [] };
  for (const revision of options.revisions) await checkRevision(options, revision, findings);
  return findings;
}
