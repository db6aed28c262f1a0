// The application's providers, as Nest holds them.
import type { Type } from '@nestjs/common';
import { type ContextId, ContextIdFactory, type DiscoveryService, ModuleRef } from '@nestjs/core';

export type ProviderWrapper = ReturnType<DiscoveryService['getProviders']>[number];

/** A method of a provider, or a whole class: where enhancers and metadata are declared. */
export interface DecoratedMethod {
  readonly wrapper: ProviderWrapper;
  readonly type: Type;
  /** The method's name. Absent where the class stands for itself. */
  readonly method?: string;
}

/** Each provider and controller with its class. */
export function* classesIn(discovery: DiscoveryService): Generator<DecoratedMethod> {
  for (const wrapper of [...discovery.getProviders(), ...discovery.getControllers()]) {
    const type = wrapper.isAlias ? undefined : classOf(wrapper);
    if (typeof type === 'function') yield { wrapper, type: type as Type };
  }
}

function classOf(wrapper: ProviderWrapper): unknown {
  // For a request-scoped class, Nest keeps an empty object with the right prototype.
  const instance: unknown = wrapper.instance;
  if (typeof instance === 'object' && instance !== null)
    return (Object.getPrototypeOf(instance) as object | null)?.constructor;
  // A request-scoped factory has made nothing yet, so only its token can tell.
  return isSingleton(wrapper) ? undefined : wrapper.token;
}

export function functionOf({ type, method }: DecoratedMethod): () => unknown {
  return (method === undefined ? type : (type.prototype as Record<string, unknown>)[method]) as () => unknown;
}

export function isSingleton(wrapper: ProviderWrapper): boolean {
  return wrapper.isDependencyTreeStatic() && !wrapper.isTransient;
}

function moduleRefOf(wrapper: ProviderWrapper): ModuleRef {
  return wrapper.host!.getProviderByKey<ModuleRef>(ModuleRef).instance;
}

/** In the request's own context, so that an action, its enhancers and the route's guards share instances. */
export async function instanceOf<Instance>(wrapper: ProviderWrapper, request: object): Promise<Instance> {
  if (isSingleton(wrapper)) return wrapper.instance as Instance;
  const module = moduleRefOf(wrapper);
  return module.resolve<Instance>(wrapper.token, contextIdOf(request, module));
}

/** Makes a class that is no provider, with dependencies from the module of `beside`. */
export function createInstance<Instance>(
  type: Type<Instance>,
  beside: ProviderWrapper,
  request: object,
): Promise<Instance> {
  const module = moduleRefOf(beside);
  return module.create(type, contextIdOf(request, module));
}

const contextIds = new WeakMap<object, ContextId>();

function contextIdOf(request: object, module: ModuleRef): ContextId {
  let contextId = contextIds.get(request);
  if (!contextId) {
    contextIds.set(request, (contextId = ContextIdFactory.getByRequest(request)));
    module.registerRequestByContextId(request, contextId);
  }
  return contextId;
}
