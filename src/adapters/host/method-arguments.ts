import type { ArgumentMetadata, ExecutionContext, PipeTransform, Type } from '@nestjs/common';
import { PARAMTYPES_METADATA, ROUTE_ARGS_METADATA } from '@nestjs/common/constants.js';
import { RouteParamtypes } from '@nestjs/common/enums/route-paramtypes.enum.js';
import type { JsonObject } from '../../core/common/json.js';
import type { ActionContext } from './action-context.js';
import type { Declared } from './enhancers.js';
import type { DecoratedMethod } from './providers.js';

/** One parameter of an action's method. */
export interface MethodArgument {
  read(context: ActionContext): unknown;
  /** What pipes are told of it. Absent where they do not apply. */
  readonly metadata?: ArgumentMetadata;
  readonly pipes?: Declared<PipeTransform>[];
}

/** What Nest's parameter decorators record, under the key `<type>:<index>`. */
interface RouteArgument {
  readonly index: number;
  readonly data?: string;
  readonly pipes?: Declared<PipeTransform>[];
  readonly schema?: unknown;
  readonly factory?: (data: unknown, context: ExecutionContext) => unknown;
}

const CALL: MethodArgument = { read: ({ invocation }) => invocation.call };

const member = (object: unknown, name: string | undefined): unknown => (name ? (object as JsonObject)[name] : object);

/** The input counts as a route's body. Parameters without a decorator get the input, and then the `Call`. */
export function argumentsOf({ type, method = '' }: DecoratedMethod, inputClass: Type | undefined): MethodArgument[] {
  const types = (Reflect.getMetadata(PARAMTYPES_METADATA, type.prototype as object, method) ?? []) as Type[];
  const decorated = (Reflect.getMetadata(ROUTE_ARGS_METADATA, type, method) ?? {}) as Record<string, RouteArgument>;
  const list: (MethodArgument | undefined)[] = [];
  for (const [key, declared] of Object.entries(decorated)) {
    list[declared.index] = decoratedArgument(parseInt(key), declared, types[declared.index], inputClass);
    if (list[declared.index]) continue;
    throw new Error(
      `Parameter ${declared.index + 1} of ${type.name}.${method} has a decorator that an action cannot fill. Use @Body, @Req, @Headers or one of your own.`,
    );
  }

  const hasBody = list.some((argument) => argument?.metadata?.type === 'body');
  for (const argument of hasBody ? [CALL] : [inputArgument(inputClass), CALL]) {
    const free = list.findIndex((taken) => !taken);
    list[free < 0 ? list.length : free] = argument;
  }
  return Array.from(list, (argument) => argument ?? { read: () => undefined });
}

export function inputArgument(metatype: Type | undefined): MethodArgument {
  return { read: ({ invocation }) => invocation.input, metadata: { type: 'body', metatype } };
}

function decoratedArgument(
  source: RouteParamtypes,
  { data, pipes, schema, factory }: RouteArgument,
  metatype: Type | undefined,
  inputClass: Type | undefined,
): MethodArgument | undefined {
  const piped = (type: ArgumentMetadata['type'], metatype?: Type): Omit<MethodArgument, 'read'> => ({
    pipes,
    metadata: { type, metatype, data, schema } as ArgumentMetadata,
  });
  if (factory) return { read: (context) => factory(data, context), ...piped('custom', metatype) };
  switch (source) {
    case RouteParamtypes.BODY:
      return {
        read: ({ invocation }) => member(invocation.input, data),
        ...piped('body', data ? metatype : inputClass),
      };
    case RouteParamtypes.REQUEST:
      return { read: (context) => context.switchToHttp().getRequest<object>() };
    case RouteParamtypes.HEADERS:
      return { read: ({ request }) => member(member(request, 'headers'), data?.toLowerCase()) };
    default:
      return undefined;
  }
}
