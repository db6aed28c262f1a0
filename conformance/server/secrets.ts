import { Redactor } from '../report/redact.js';
import type { Server } from './server.js';

/** Knows the credentials that the gate holds, so that a server which repeats one does not put it in a report. */
export function redactorFor(servers: Server[]): Redactor {
  const redactor = new Redactor();
  redactor.learn(process.env);
  for (const { headers, target, secrets = [] } of servers) {
    redactor.learn([headers, 'env' in target && target.env, secrets.map((secret) => ({ secret }))]);
    if ('argv' in target) redactor.learnFlags(target.argv);
  }
  return redactor;
}
