import { SetMetadata } from '@nestjs/common';
import type { ActionInfo } from '../core/action/action.js';
import type { InputClass } from '../core/action/input/validate.js';
import type { Wizard } from '../core/action/wizard.js';

export interface McpActionOptions extends Pick<
  ActionInfo,
  'id' | 'kind' | 'description' | 'tool' | 'standalone' | 'keywords' | 'uses' | 'reveals' | 'render' | 'attach'
> {
  /** A class with class-validator decorators. It gives the action's JSON Schema, and checks each call. */
  readonly input?: InputClass;
}

export interface WizardDefinition extends Omit<Wizard, 'params'> {
  /** What the model gives, before any question. It goes on to the final action with the answers. */
  readonly input?: InputClass;
}

export const MCP_ACTION = Symbol('McpAction');
export const MCP_WIZARD = Symbol('McpWizard');

/** Makes a provider's method an action. The method takes the checked input and the `Call`, and returns an object. */
export function McpAction(options: McpActionOptions): MethodDecorator {
  return SetMetadata(MCP_ACTION, options);
}

/** Marks a provider's method that returns a `WizardDefinition`. It is called once, at start. */
export function McpWizard(): MethodDecorator {
  return SetMetadata(MCP_WIZARD, true);
}
