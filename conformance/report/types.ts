/** What the gate finds, in the one form that every report is made from. */

export type RuleId =
  | 'token-echo'
  | 'any-token'
  | 'no-token-no-frames'
  | 'increasing'
  | 'within-total'
  | 'none-after-result'
  | 'none-after-cancel'
  | 'no-final-after-cancel'
  | 'work-stops'
  | 'no-crossing'
  | 'own-stream'
  | 'same-result'
  | 'live'
  | 'task-stays-ended'
  | 'json-rpc-only'
  | 'message-shape';

/** `n/a` cannot apply here; `unjudged` should have been judged and could not be. Neither is a pass. */
export type Status = 'pass' | 'fail' | 'waived' | 'n/a' | 'unjudged';

/** One server in one revision. The rules are judged there for a `tool`, and the sessions on a `surface`. */
export interface Cell {
  server?: string;
  mode: string;
  revision: string;
  tool?: string;
  surface?: string;
}

export interface Row {
  kind: 'rule' | 'session';
  id: string;
  title: string;
  /** A session's file. */
  source?: string;
}

/** Who demands a rule, and where. */
export interface Basis {
  level: 'protocol MUST' | 'gate rule' | 'gate rule, after a protocol SHOULD';
  source: string;
}

export interface Comparison {
  /** For a call, the title of its timeline. */
  title: string;
  lines: { expected: string; actual: string; same: boolean; at?: number }[];
}

export interface Verdict {
  status: Status;
  /** The cause of a failure, the reason for no verdict, or the bounds of what a pass proves. */
  notes: string[];
  basis?: Basis;
  comparisons?: Comparison[];
  /** It is unjudged only because the tool cannot show the rule, which a waiver may accept. */
  waivable?: boolean;
  /** The tool was only just slow enough for this rule, and on another run may not be. */
  narrow?: boolean;
  /** The server said that it does not speak the revision. */
  unspoken?: boolean;
  /** The server broke down in the session, which no waiver covers. */
  broken?: boolean;
  /** For a failed session, the rules whose breach is all that is wrong with it. */
  breaches?: RuleId[];
}

export interface Outcome extends Verdict {
  row: string;
  cell: Cell;
}

export interface Timeline {
  /** The session that made the call. The calls for a tool serve all the rules. */
  row?: string;
  cell: Cell;
  title: string;
  events: { at: number; kind: string; text: string }[];
}

/** Lets a rule or a session fail: everywhere, or only for one tool, server or revision. */
export interface Waiver {
  rule?: RuleId;
  session?: string;
  tool?: string;
  server?: string;
  revision?: string;
  reason?: string;
  /** It does not fail the run when it excuses nothing. */
  mayBeUnused?: boolean;
}

export interface Findings {
  rows: Row[];
  cells: Cell[];
  outcomes: Outcome[];
  timelines: Timeline[];
}

export interface Report extends Findings {
  command: 'check' | 'replay' | 'run';
  target: string;
  seconds: number;
  staleWaivers: Waiver[];
}

/** The files to write. `trace` takes every MCP message in both directions, one on a line. */
export interface ReportFiles {
  junit?: string;
  json?: string;
  html?: string;
  trace?: string;
}
