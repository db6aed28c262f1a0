// The cells that a replay covers, and which sessions can be played in each.
import type { Verdict } from '../report/report.js';
import type { NamedSession } from '../session/load.js';
import { deliveryOf, type Mode, type Surface } from '../session/modes.js';
import type { Session } from '../session/schema.js';
import type { ClientOptions } from '../wire/client.js';
import { eraOf } from '../wire/messages.js';
import type { Target } from './launch.js';

export interface ReplayOptions extends Pick<ClientOptions, 'timeoutMs' | 'trace' | 'anyRevision'> {
  sessions: NamedSession[];
  targets: Map<Mode, Target>;
  ownServer: boolean;
  revisions: string[];
  surfaces: Surface[];
  headers: Record<string, string>;
  /** Where a server that is running already expects its GitLab, and a folder that it may use. */
  gitlabPort?: number;
  filesDir?: string;
  jobs: number;
}

export interface MatrixCell {
  mode: Mode;
  revision: string;
  surface: Surface;
}

export const skip = (status: Verdict['status'], why: string): Verdict => ({ status, notes: [why] });

/** Why a session cannot be played in a cell, if it cannot. */
export function obstacle(
  options: ReplayOptions,
  session: Session,
  { mode, revision, surface }: MatrixCell,
): Verdict | undefined {
  const { only, calls, client } = session;
  const era = eraOf(revision);
  const outside = <T>(list: T[] | undefined, value: T): boolean => list !== undefined && !list.includes(value);
  if (only && (outside(only.modes, mode) || outside(only.eras, era) || outside(only.surfaces, surface))) {
    return skip('n/a', only.because);
  }
  if (calls.some((call) => 'tool' in call) && !only?.surfaces && surface !== options.surfaces[0]) {
    return skip('n/a', 'a tool belongs to one surface; choose it with --surface');
  }
  if (calls.some(({ steps }) => steps.some((step) => typeof step === 'object' && 'ask' in step))) {
    if (revision === '2025-03-26') return skip('n/a', 'this revision has no questions');
    if (era === 2025 && deliveryOf(mode, era, client.get_stream) === 'dropped') {
      return skip('n/a', 'before 2026-07-28, a JSON response cannot carry a question');
    }
  }
  if (!('url' in (options.targets.get(mode) ?? {}))) return undefined;
  if (session.log) return skip('n/a', 'the log of a server behind --url cannot be seen');
  if (session.gitlab && !options.gitlabPort) {
    return skip('unjudged', "pass --gitlab-port, and point the server's GITLAB_URL at that port of 127.0.0.1");
  }
  const usesFiles = session.files ?? session.files_after;
  return usesFiles && !options.filesDir
    ? skip('unjudged', 'pass --files-dir, a folder that the server may use')
    : undefined;
}
