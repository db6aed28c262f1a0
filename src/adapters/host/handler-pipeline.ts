import { AsyncResource } from 'node:async_hooks';
import { type CallHandler, ForbiddenException, HttpException, Injectable, type PipeTransform } from '@nestjs/common';
import {
  defer,
  EMPTY,
  from,
  fromEvent,
  isObservable,
  lastValueFrom,
  Observable,
  of,
  type Subscriber,
  type Subscription,
} from 'rxjs';
import { catchError, mergeMap, takeUntil } from 'rxjs/operators';
import { ActionError, messageOf, Suspension } from '../../core/common/errors.js';
import { Log } from '../../core/ports/log.js';
import { logUnexpected } from '../../core/result/present.js';
import type { ActionContext } from './action-context.js';
import { Enhancers, instantiate } from './enhancers.js';
import { errorForStatus, isClientError, toActionError } from './http-exceptions.js';
import type { MethodArgument } from './method-arguments.js';

/** Runs an application's enhancers around one of its actions, as Nest does around a route's handler. */
@Injectable()
export class HandlerPipeline {
  /** A step's failure has met its filters, and does not meet them again on its way out of the workflow. */
  private readonly filtered = new WeakSet<object>();

  constructor(
    private readonly enhancers: Enhancers,
    private readonly log: Log,
  ) {}

  /** Throws unless every guard lets the call in. */
  authorize(context: ActionContext): Promise<void> {
    return this.withFilters(context, async () => {
      for (const guard of await this.enhancers.guards(context.target, context.request)) {
        const isAllowed = await lastValue(
          observe(() => guard.canActivate(context)),
          context.invocation.call.signal,
        );
        if (!isAllowed) throw new ForbiddenException('Forbidden resource');
      }
    });
  }

  /** Interceptors, then pipes, then `handle`. */
  run(context: ActionContext, args: MethodArgument[], handle: (...args: unknown[]) => unknown): Promise<unknown> {
    return this.withFilters(context, async () => {
      // In 2026-07-28 an action asks a question by throwing a Suspension. It is kept from the interceptors, which
      // would take it for a failure, and thrown again outside them.
      let question: Suspension | undefined;
      const innermost = handlerOf(() =>
        observe(async () => handle(...(await this.valuesOf(args, context)))).pipe(
          catchError((error: unknown) => {
            if (!(error instanceof Suspension)) throw error;
            question = error;
            return EMPTY;
          }),
        ),
      );
      const chain = (await this.enhancers.interceptors(context.target, context.request)).reduceRight(
        (next, interceptor) => handlerOf(() => interceptor.intercept(context, next)),
        innermost,
      );
      const result = await lastValue(chain.handle(), context.invocation.call.signal).catch((error: unknown) => {
        throw question ?? error;
      });
      if (question) throw question;
      return result;
    });
  }

  private async valuesOf(args: MethodArgument[], context: ActionContext): Promise<unknown[]> {
    const { target, request } = context;
    const common = await this.enhancers.pipes(target, request);
    const values: unknown[] = [];
    for (const argument of args) {
      let value = await argument.read(context);
      if (argument.metadata) {
        const own = await instantiate<PipeTransform>(argument.pipes ?? [], target, request);
        for (const pipe of [...common, ...own]) value = await pipe.transform(value, argument.metadata);
      }
      values.push(value);
    }
    return values;
  }

  private async withFilters<Value>(context: ActionContext, work: () => Promise<Value>): Promise<Value> {
    try {
      return await work();
    } catch (error) {
      const isFailure = !(error instanceof Suspension) && !context.invocation.call.signal.aborted;
      if (!isFailure || this.filtered.has(error as object)) throw error;
      const failure = await this.filter(error, context);
      if (failure instanceof Error) this.filtered.add(failure);
      throw failure;
    }
  }

  /** What the filter replies is what the caller reads. The call has failed whatever status it gives. */
  private async filter(error: unknown, context: ActionContext): Promise<unknown> {
    const { response, request, target, invocation } = context;
    try {
      await (await this.enhancers.filterFor(error, request, target))?.catch(error, context);
    } catch (thrown) {
      if (isClientError(thrown)) return toActionError(thrown);
      if (thrown !== error) this.log.write('error', 'an exception filter failed', { error: messageOf(thrown) });
    }
    const { body, statusCode } = response;
    // To a filter that does not know it, an ActionError is an "Internal server error". Its own words help more.
    if (!body || (error instanceof ActionError && statusCode >= 500)) return toActionError(error);
    if (statusCode >= 500 && !(error instanceof HttpException))
      logUnexpected(error, invocation.action, invocation.call.caller.token, this.log);
    return errorForStatus(
      statusCode,
      typeof body === 'string' || Buffer.isBuffer(body) ? String(body) : JSON.stringify(body),
    );
  }
}

/** A value, a promise or an Observable, as an Observable. */
function observe(produce: () => unknown): Observable<unknown> {
  return defer(() => from(Promise.resolve(produce()))).pipe(
    mergeMap((value) => (isObservable(value) ? value : of(value))),
  );
}

/** Bound when `handle` is called, so that an interceptor's AsyncLocalStorage reaches the action. */
function handlerOf(produce: () => unknown): CallHandler {
  const subscribe = (subscriber: Subscriber<unknown>): Subscription => observe(produce).subscribe(subscriber);
  return { handle: () => new Observable(AsyncResource.bind(subscribe)) };
}

/** Unsubscribes on a cancel. */
async function lastValue(source: Observable<unknown>, signal: AbortSignal): Promise<unknown> {
  signal.throwIfAborted();
  const value = await lastValueFrom(source.pipe(takeUntil(fromEvent(signal, 'abort'))), { defaultValue: undefined });
  signal.throwIfAborted();
  return value;
}
