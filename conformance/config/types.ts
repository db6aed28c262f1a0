/** The config file, and with a few additions the options of the API. */
import type { RuleId } from '../report/types.js';

export type Revision = '2025-03-26' | '2025-06-18' | '2025-11-25' | '2026-07-28';

/** How an HTTP server carries its frames, which only sessions need to be told. */
export type HttpMode = 'sse-stateless' | 'sse-sessions' | 'json-stateless' | 'json-sessions';

/** A service that the server calls: its real URL, and for a running server the port of 127.0.0.1 that it calls. */
export type UpstreamConfig = string | { url?: string; port?: number };

interface ServerBasics {
  /** By the variable from which the server reads each one's URL. */
  upstreams?: Record<string, UpstreamConfig>;
}

export interface HttpBasics extends ServerBasics {
  headers?: Record<string, string>;
  mode?: HttpMode;
}

interface ProcessBasics {
  env?: Record<string, string | number | boolean>;
  cwd?: string;
}

export interface StdioServerConfig extends ServerBasics, ProcessBasics {
  command: string | string[];
}

export interface LaunchedServerConfig extends HttpBasics, ProcessBasics {
  /** A command that serves HTTP on `{port}`. */
  launch: string | string[];
  /** `/mcp`, unless given. */
  path?: string;
}

export interface RunningServerConfig extends HttpBasics {
  url: string;
  gitlab_port?: number;
  files_dir?: string;
}

export type ServerConfig = StdioServerConfig | LaunchedServerConfig | RunningServerConfig;

export interface ToolConfig {
  name: string;
  /** Its name in reports and waivers, for a tool that is listed twice. */
  label?: string;
  arguments?: Record<string, unknown>;
  /** Values for the fields of any form that the tool sends. */
  answers?: Record<string, unknown>;
}

/** Lets a rule or a session fail. It fails the run itself once it excuses nothing. */
export interface WaiverConfig {
  rule?: RuleId;
  session?: string;
  tool?: string;
  server?: string;
  revision?: Revision;
  reason: string;
}

export interface Config<S = ServerConfig> {
  servers: Record<string, S>;
  /** Each is called many times on every server, and judged by the rules. */
  tools?: ToolConfig[] | null;
  /** Session files, or folders of them, to replay on every server. */
  sessions?: string[] | null;
  waivers?: WaiverConfig[] | null;
  /** Revisions that every server must speak. By default it may lack one of 2025-11-25 and 2026-07-28. */
  revisions?: Revision[];
  surfaces?: ('dynamic' | 'meta' | 'individual')[];
  /** Folders that the client gives as its roots while it checks tools. */
  roots?: string[];
  /** How long after a cancel a frame may still arrive. */
  in_flight_ms?: number;
  /** The longest wait for anything. */
  timeout_seconds?: number;
  /** How many servers, or connections to one, may be busy at once. */
  jobs?: number;
}
