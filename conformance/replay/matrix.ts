// The cells that a replay covers, and which sessions can be played in each.
import type { Verdict } from '../report/types.js';
import type { Plan } from '../run/plan.js';
import type { Server } from '../server/server.js';
import { deliveryOf, type Mode, type Surface } from '../session/modes.js';
import type { Session } from '../session/schema.js';
import { isStep } from '../session/steps.js';
import { eraOf } from '../wire/messages.js';

export interface MatrixCell {
  server?: string;
  mode: Mode;
  revision: string;
  surface: Surface;
}

export const skip = (status: Verdict['status'], why: string): Verdict => ({ status, notes: [why] });

/** Why a session cannot be played in a cell, if it cannot. */
export function skipReason(
  plan: Plan,
  server: Server,
  session: Session,
  { mode, revision, surface }: MatrixCell,
): Verdict | undefined {
  const { only, calls, client } = session;
  const era = eraOf(revision);
  const outside = <T>(list: T[] | undefined, value: T): boolean => list !== undefined && !list.includes(value);
  if (only && (outside(only.modes, mode) || outside(only.eras, era) || outside(only.surfaces, surface))) {
    return skip('n/a', only.because);
  }
  if (calls.some((call) => 'tool' in call) && !only?.surfaces && surface !== plan.surfaces[0]) {
    return skip('n/a', 'a tool belongs to one surface; choose it with --surface, or "surfaces" in the config file');
  }
  if (calls.some(({ steps }) => steps.some(isStep('ask')))) {
    if (revision === '2025-03-26') return skip('n/a', 'this revision has no questions');
    if (era === 2025 && deliveryOf(mode, era, client.get_stream) === 'dropped') {
      return skip('n/a', 'before 2026-07-28, a JSON response cannot carry a question');
    }
  }
  if (revision < '2025-11-25' && calls.some(({ steps }) => steps.includes('task'))) {
    return skip('n/a', 'this revision has no tasks');
  }
  if (session.log && !('argv' in server.target)) return skip('n/a', 'only the log of a launched server can be seen');
  if (!('url' in server.target)) return undefined;
  const ports = server.upstreams.flatMap(({ variable, port }) => (port ? variable : []));
  const portless = Object.keys(session.upstreams ?? {}).find((variable) => !ports.includes(variable));
  if (portless) {
    return skip(
      'unjudged',
      `pass --upstream-port ${portless}=PORT ("upstreams" in the config file), and point that variable at the port on 127.0.0.1`,
    );
  }
  if (session.gitlab && !server.gitlabPort) {
    return skip(
      'unjudged',
      `pass --gitlab-port ("gitlab_port" in the config file), and point the server's GITLAB_URL at that port of 127.0.0.1`,
    );
  }
  const usesFiles = session.files ?? session.files_after;
  return usesFiles && !server.filesDir
    ? skip('unjudged', 'pass --files-dir ("files_dir" in the config file), a folder that the server may use')
    : undefined;
}
