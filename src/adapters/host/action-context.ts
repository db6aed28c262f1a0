import type { ArgumentsHost } from '@nestjs/common';
import { ExecutionContextHost } from '@nestjs/core/helpers/execution-context-host.js';
import type { Invocation } from '../../core/call/hook.js';
import { ActionResponse } from './action-response.js';
import { functionOf, type Handler } from './providers.js';

/** For a call that did not come over HTTP. It proves nothing to a guard, but does not make one crash. */
export function bareRequest(): object {
  return { method: 'POST', url: '/', headers: {}, query: {}, params: {} };
}

/** An HTTP context, as on a route, so that an application's enhancers work on its actions unchanged. */
export class ActionContext extends ExecutionContextHost {
  readonly request: object;
  readonly response: ActionResponse;

  constructor(
    readonly target: Handler,
    readonly invocation: Invocation,
  ) {
    const { call } = invocation;
    const request = (call.request as object | undefined) ?? call.once('bare request', bareRequest);
    const response = new ActionResponse(request, invocation);
    super([request, response], target.type, functionOf(target));
    this.request = request;
    this.response = response;
  }
}

/** In a guard, interceptor or filter: the action, its checked input and the call. `undefined` on a route. */
export function invocationOf(context: ArgumentsHost): Invocation | undefined {
  const response: unknown = context.getArgByIndex(1);
  return response instanceof ActionResponse ? response.invocation : undefined;
}
