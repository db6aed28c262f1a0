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
import { functionOf, type Handler, instanceOf, moduleRefOf, type ProviderWrapper } from './providers.js';

/** As a decorator names one. */
export type Declared<Enhancer> = Enhancer | Type<Enhancer>;

/**
 * Finds the guards, interceptors, pipes and filters of a handler, in a route's order: global, class, method.
 * Nest's ExternalContextCreator is not used, since it passes over an enhancer that it has no instance of, and runs
 * guards only together with the handler. Ours must run before confirmation and safe mode's preview.
 */
@Injectable()
export class Enhancers {
  constructor(private readonly application: ApplicationConfig) {}

  guards(handler: Handler, request: object): Promise<CanActivate[]> {
    const { application: app } = this;
    return resolve(app.getGlobalGuards(), app.getGlobalRequestGuards(), GUARDS_METADATA, request, handler);
  }

  interceptors(handler: Handler, request: object): Promise<NestInterceptor[]> {
    const { application: app } = this;
    const scoped = app.getGlobalRequestInterceptors();
    return resolve(app.getGlobalInterceptors(), scoped, INTERCEPTORS_METADATA, request, handler);
  }

  pipes(handler: Handler, request: object): Promise<PipeTransform[]> {
    const { application: app } = this;
    return resolve(app.getGlobalPipes(), app.getGlobalRequestPipes(), PIPES_METADATA, request, handler);
  }

  /** The nearest filter that catches this exception. Without a handler, only the global ones count. */
  async filterFor(exception: unknown, request: object, handler?: Handler): Promise<ExceptionFilter | undefined> {
    const { application: app } = this;
    const scoped = app.getGlobalRequestFilters();
    const filters = await resolve(app.getGlobalFilters(), scoped, EXCEPTION_FILTERS_METADATA, request, handler);
    return filters.findLast((filter) => {
      const caught = (Reflect.getMetadata(FILTER_CATCH_EXCEPTIONS, filter.constructor) ?? []) as Type[];
      return caught.length === 0 || caught.some((type) => exception instanceof type);
    });
  }
}

async function resolve<Enhancer>(
  global: Enhancer[],
  requestScoped: ProviderWrapper[],
  key: string,
  request: object,
  handler?: Handler,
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
  { wrapper }: Handler,
  request: object,
): Promise<Enhancer[]> {
  const enhancers: Enhancer[] = [];
  for (const each of declared) {
    if (typeof each !== 'function') enhancers.push(each);
    else {
      // Nest registers none for a provider that a factory made.
      const known = wrapper.host!.injectables.get(each);
      enhancers.push(
        await (known ? instanceOf<Enhancer>(known, request) : moduleRefOf(wrapper).create(each as Type<Enhancer>)),
      );
    }
  }
  return enhancers;
}
