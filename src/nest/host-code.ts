// Where the application's own code meets ours. It refuses in Nest's way, by throwing an HttpException.
import type { IncomingMessage } from 'node:http';
import { HttpException } from '@nestjs/common';
import { Authenticator } from '../adapters/auth/authenticator.js';
import { Rejection, TRANSPORT_ERROR } from '../adapters/mcp/wire.js';
import type { Caller } from '../core/common/caller.js';
import { ActionError } from '../core/common/errors.js';
import type { CallHook } from '../core/call/hook.js';
import type { GitLabCredential, GitLabMcpOptions } from './module-options.js';

function isRefusal(error: unknown): error is HttpException {
  return error instanceof HttpException && error.getStatus() < 500;
}

/** A 4xx exception is meant for the caller. Any other error stays masked. */
export async function showingRefusals<Value>(work: () => Value | Promise<Value>): Promise<Value> {
  try {
    return await work();
  } catch (error) {
    if (!isRefusal(error)) throw error;
    throw new ActionError([401, 403, 429].includes(error.getStatus()) ? 'refused' : 'input', error.message);
  }
}

export function hostHook(hook: CallHook): CallHook {
  return {
    around: hook.around && ((invocation, proceed) => showingRefusals(() => hook.around!(invocation, proceed))),
    ended: hook.ended?.bind(hook),
  };
}

/** The application says who a caller is, and which GitLab token is theirs. */
export class HostAuthenticator extends Authenticator {
  constructor(private readonly credential: NonNullable<GitLabMcpOptions['credential']>) {
    super();
  }

  async authenticate(_request: IncomingMessage, frameworkRequest: unknown): Promise<Caller> {
    let found: Partial<GitLabCredential> | undefined;
    try {
      found = await this.credential(frameworkRequest);
    } catch (error) {
      throw isRefusal(error) ? new Rejection(error.getStatus(), TRANSPORT_ERROR, error.message) : error;
    }
    if (!found) throw new Rejection(401, TRANSPORT_ERROR, 'This application has no GitLab credential for you.');
    const { id, token } = found;
    // Users without an id would all be one caller, with each other's sessions and questions.
    const hasId = typeof id === 'number' ? Number.isFinite(id) : typeof id === 'string' && id !== '';
    if (!hasId || typeof token !== 'string' || token === '')
      throw new Error('credential must return { id, token }, with neither one empty, or undefined.');
    return { id: `host:${id}`, token };
  }
}
