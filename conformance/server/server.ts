/** A server under test, as the command line, the config file and the API all describe it. */
import type { Mode } from '../session/modes.js';
import type { Command } from '../wire/process.js';

export type Variables = Record<string, string>;

/** Where a server is, or how to start it: as a command, or inside this process. */
export type Target =
  | { url: URL }
  | (Command & { path?: string })
  | { start: (env: Variables) => Promise<{ url: URL; stop(): Promise<void> }> };

/** An HTTP service that the server calls. It goes by the variable from which the server reads its URL. */
export interface Upstream {
  variable: string;
  /** The real one, for the gate to stand before. */
  url?: URL;
  /** Where on 127.0.0.1 a server that is running already expects it. */
  port?: number;
}

export interface Server {
  /** Its name in reports. Without one, its mode is. */
  name?: string;
  target: Target;
  /** The target as the config has it, with its variables not filled in, since any may be a secret. */
  written?: string;
  mode: Mode;
  headers: Record<string, string>;
  upstreams: Upstream[];
  /** Values from variables in its headers, which no report may show. */
  secrets?: string[];
  /** Where a server that is running already expects its GitLab, and a folder that it may use. */
  gitlabPort?: number;
  filesDir?: string;
}

export function describeTarget(target: Target): string {
  if ('url' in target) return target.url.origin + target.url.pathname;
  return 'argv' in target ? target.argv.join(' ') : 'an application in this process';
}

/** Adds to a list in a variable of ours, for a server that inherits it. */
export const prependToVariable = (name: string, value: string, separator: string): Variables => ({
  [name]: [value, process.env[name]].filter(Boolean).join(separator),
});

/** Keeps a server's requests to the gate away from the user's proxy. */
export const directToLoopback = (): Variables => ({
  ...prependToVariable('NO_PROXY', '127.0.0.1', ','),
  ...prependToVariable('no_proxy', ['127.0.0.1', process.env.NO_PROXY].filter(Boolean).join(), ','),
});
