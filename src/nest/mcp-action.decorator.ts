import { SetMetadata } from '@nestjs/common';
import type { ActionInfo } from '../core/action.js';
import type { InputClass } from '../core/input/validate.js';

export interface McpActionOptions extends Omit<ActionInfo, 'rest'> {
  /** A class with class-validator decorators. It gives the action's JSON Schema, and checks each call. */
  readonly input?: InputClass;
}

export const MCP_ACTION = Symbol('McpAction');

/** Makes a provider's method an action. The method takes the checked input and the `Call`, and returns an object. */
export function McpAction(options: McpActionOptions): MethodDecorator {
  return SetMetadata(MCP_ACTION, options);
}
