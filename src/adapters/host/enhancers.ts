import {
  type CanActivate,
  type ExceptionFilter,
  Injectable,
  type NestInterceptor,
  type PipeTransform,
  type Type,
} from '@nestjs/common';
import {
  EXCEPTION_FILTERS_METADATA,
  FILTER_CATCH_EXCEPTIONS,
  GUARDS_METADATA,
  INTERCEPTORS_METADATA,
  PIPES_METADATA,
} from '@nestjs/common/constants.js';
import { ApplicationConfig } from '@nestjs/core';
import { createInstance, type DecoratedMethod, functionOf, instanceOf, type ProviderWrapper } from './providers.js';

/** An enhancer as `@UseGuards` and the like take it: an instance, or its class. */
export type Declared<Enhancer> = Enhancer | Type<Enhancer>;

/**
 * Finds the guards, interceptors, pipes and filters of a handler, in a route's order: global, class, method.
 * Nest's ExternalContextCreator is not used, since it passes over an enhancer that it has no instance of, and runs
 * guards only together with the handler. Ours must run before confirmation and safe mode's preview.
 */
@Injectable()
export class Enhancers {
  constructor(private readonly application: ApplicationConfig) {}

  async guards(handler: DecoratedMethod, request: object): Promise<CanActivate[]> {
    const { application: app } = this;
    const scoped = app.getGlobalRequestGuards();
    const guards = await enhancersOf(app.getGlobalGuards(), scoped, GUARDS_METADATA, request, handler);
    if (!isGuardClass(handler) || guards.some((guard) => guard instanceof handler.type)) return guards;
    return [...guards, await instanceOf<CanActivate>(handler.wrapper, request)];
  }

  /** Whether any guard would run for a class that has `@ProtectActions`. */
  hasGuards(handler: DecoratedMethod): boolean {
    const { application: app } = this;
    const hasGlobal = app.getGlobalGuards().length + app.getGlobalRequestGuards().length > 0;
    return hasGlobal || Reflect.hasMetadata(GUARDS_METADATA, handler.type) || isGuardClass(handler);
  }

  interceptors(handler: DecoratedMethod, request: object): Promise<NestInterceptor[]> {
    const { application: app } = this;
    const scoped = app.getGlobalRequestInterceptors();
    return enhancersOf(app.getGlobalInterceptors(), scoped, INTERCEPTORS_METADATA, request, handler);
  }

  pipes(handler: DecoratedMethod, request: object): Promise<PipeTransform[]> {
    const { application: app } = this;
    return enhancersOf(app.getGlobalPipes(), app.getGlobalRequestPipes(), PIPES_METADATA, request, handler);
  }

  /** The nearest filter that catches this exception. Without a handler, only the global ones count. */
  async filterFor(
    exception: unknown,
    request: object,
    handler?: DecoratedMethod,
  ): Promise<ExceptionFilter | undefined> {
    const { application: app } = this;
    const scoped = app.getGlobalRequestFilters();
    const filters = await enhancersOf(app.getGlobalFilters(), scoped, EXCEPTION_FILTERS_METADATA, request, handler);
    return filters.findLast((filter) => {
      const caught = (Reflect.getMetadata(FILTER_CATCH_EXCEPTIONS, filter.constructor) ?? []) as Type[];
      return caught.length === 0 || caught.some((type) => exception instanceof type);
    });
  }
}

/** `@ProtectActions` may stand on the guard itself. */
function isGuardClass({ method, type, wrapper }: DecoratedMethod): boolean {
  return method === undefined && 'canActivate' in ((wrapper.instance ?? type.prototype) as object);
}

async function enhancersOf<Enhancer>(
  global: Enhancer[],
  requestScoped: ProviderWrapper[],
  key: string,
  request: object,
  handler?: DecoratedMethod,
): Promise<Enhancer[]> {
  const enhancers = [...global];
  for (const wrapper of requestScoped) enhancers.push(await instanceOf<Enhancer>(wrapper, request));
  if (!handler) return enhancers;
  const targets = new Set([handler.type, functionOf(handler)]);
  const declared = [...targets].flatMap((target) => (Reflect.getMetadata(key, target) ?? []) as Declared<Enhancer>[]);
  return [...enhancers, ...(await instantiate(declared, handler, request))];
}

/** A class gets its dependencies from the handler's module. */
export async function instantiate<Enhancer>(
  declared: Declared<Enhancer>[],
  { wrapper }: DecoratedMethod,
  request: object,
): Promise<Enhancer[]> {
  const enhancers: Enhancer[] = [];
  for (const each of declared) {
    if (typeof each !== 'function') enhancers.push(each);
    else {
      // Nest has not registered the enhancers of a provider that a factory or a value gave.
      const known = wrapper.host!.injectables.get(each);
      enhancers.push(
        await (known ? instanceOf<Enhancer>(known, request) : createInstance(each as Type<Enhancer>, wrapper, request)),
      );
    }
  }
  return enhancers;
}
