/** What to judge, in the one form that the command line, the config file and the API all lead to. */
import { freemem } from 'node:os';
import type { Tool } from '../check/probe.js';
import type { Verdict, Waiver } from '../report/types.js';
import type { Server } from '../server/server.js';
import type { NamedSession } from '../session/load.js';
import type { Surface } from '../session/modes.js';
import type { TraceEntry } from '../wire/connection.js';
import type { UnspokenRevision } from '../wire/wire.js';

export interface Plan {
  servers: Server[];
  tools: Tool[];
  sessions: NamedSession[];
  waivers: Waiver[];
  revisions: string[];
  /** Whether a server may leave some of the revisions unspoken, or offer another in their place. */
  anyRevision: boolean;
  surfaces: Surface[];
  /** The URIs that the client gives as its roots while it checks tools. */
  roots: string[];
  inFlightMs: number;
  timeoutMs: number;
  /** How many servers, or connections to one, may be busy at once. */
  jobs: number;
  /** The servers are this package's own, which the gate starts in a clean environment. */
  ownServer?: boolean;
  /** Nobody named the sessions: they are the bundled ones, which suit only a GitLab server. */
  defaultSessions?: boolean;
  trace?: (entry: TraceEntry) => void;
}

export const DEFAULT_REVISIONS = ['2025-11-25', '2026-07-28'];
export const DEFAULT_IN_FLIGHT_MS = 200;
/** Cells spend most of their time waiting, so memory limits how many run at once, not cores. */
const DEFAULT_JOBS = Math.max(3, Math.min(15, Math.floor(freemem() / 200e6)));

/** Fills in the defaults. Revisions that are named must be spoken. */
export function planOf(given: Partial<Plan> & Pick<Plan, 'servers'>): Plan {
  const defaults: Omit<Plan, 'servers'> = {
    tools: [],
    sessions: [],
    waivers: [],
    revisions: DEFAULT_REVISIONS,
    anyRevision: !given.revisions && !given.ownServer,
    surfaces: ['dynamic'],
    roots: [],
    inFlightMs: DEFAULT_IN_FLIGHT_MS,
    timeoutMs: 60_000,
    jobs: DEFAULT_JOBS,
  };
  const named = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined));
  return { ...defaults, ...named, servers: given.servers };
}

export const unspoken = ({ anyRevision }: Plan, { message }: UnspokenRevision): Verdict => ({
  status: anyRevision ? 'n/a' : 'unjudged',
  notes: [message],
  unspoken: true,
});
