// An application refuses in Nest's way, by throwing an HttpException.
import { HttpException } from '@nestjs/common';
import type { CallHook } from '../../core/call/hook.js';
import { ActionError, LimitReached } from '../../core/common/errors.js';

export function isClientError(error: unknown): error is HttpException {
  return error instanceof HttpException && error.getStatus() < 500;
}

/** The failure of a call that a route would have answered with this status. */
export function errorForStatus(status: number, message: string): ActionError {
  if (status === 429) return new LimitReached(message);
  if (status === 401 || status === 403) return new ActionError('refused', message);
  return new ActionError(status >= 400 && status < 500 ? 'input' : 'failed', message);
}

/** A 4xx exception is meant for the caller. Any other error stays as it is, and the runner masks it. */
export function toActionError(error: unknown): unknown {
  if (!isClientError(error)) return error;
  // A ValidationPipe lists its findings there, and leaves "Bad Request Exception" as the message.
  const { message } = error.getResponse() as { message?: unknown };
  return errorForStatus(error.getStatus(), Array.isArray(message) ? message.join('; ') : error.message);
}

export function withActionErrors(hook: CallHook): CallHook {
  const around: CallHook['around'] = async (invocation, proceed) => {
    try {
      return await hook.around!(invocation, proceed);
    } catch (error) {
      throw toActionError(error);
    }
  };
  return { around: hook.around && around, ended: hook.ended?.bind(hook) };
}
