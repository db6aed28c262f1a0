import type { ArgumentsHost } from '@nestjs/common';
import { ExecutionContextHost } from '@nestjs/core/helpers/execution-context-host.js';
import type { Invocation } from '../../core/call/hook.js';
import { bareRequest, withBody } from './action-request.js';
import { ActionResponse } from './action-response.js';
import { type DecoratedMethod, functionOf } from './providers.js';

/** An HTTP context, as on a route, so that an application's enhancers work on its actions unchanged. */
export class ActionContext extends ExecutionContextHost {
  /** The framework's own, which request-scoped providers belong to. Enhancers get a view of it. */
  readonly request: object;
  readonly response: ActionResponse;

  constructor(
    readonly target: DecoratedMethod,
    readonly invocation: Invocation,
  ) {
    const { call } = invocation;
    const request = (call.request as object | undefined) ?? call.once('bare request', bareRequest);
    const response = new ActionResponse(request, invocation);
    super([withBody(request, invocation.input), response], target.type, functionOf(target));
    this.request = request;
    this.response = response;
  }
}

/** In a guard, interceptor or filter: the action, its checked input and the call. `undefined` on a route. */
export function invocationOf(context: ArgumentsHost): Invocation | undefined {
  const response: unknown = context.getArgByIndex(1);
  return response instanceof ActionResponse ? response.invocation : undefined;
}
