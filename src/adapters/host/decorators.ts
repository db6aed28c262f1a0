import { SetMetadata } from '@nestjs/common';
import type { Action, ActionInfo } from '../../core/action/action.js';
import type { InputClass } from '../../core/action/input/validate.js';
import type { Wizard } from '../../core/action/wizard.js';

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

export interface McpPromptOptions extends Pick<McpActionOptions, 'input' | 'uses'> {
  /** In lower snake case. Guards, hooks and the audit log see the action `prompt.<name>`, or `resource.<name>`. */
  readonly name: string;
  readonly title?: string;
  readonly description: string;
}

export interface McpResourceOptions extends McpPromptOptions {
  /** With `{variables}`, a template. `{+path}` keeps its slashes. */
  readonly uri: string;
  /** By default plain text for a string, bytes for a buffer, and JSON for anything else. */
  readonly mimeType?: string;
  /** A client may subscribe to it. The method is then called again and again, to see whether its content changes. */
  readonly subscribable?: boolean;
}

/** An action id, a tool name, a domain or `*`; or a test of the action, such as of its `kind`. */
export type ActionSelector = string | ((action: Pick<Action, 'id' | 'kind' | 'domain'>) => boolean);

export const MCP_ACTION = Symbol('McpAction');
export const MCP_WIZARD = Symbol('McpWizard');
export const MCP_RESOURCE = Symbol('McpResource');
export const MCP_PROMPT = Symbol('McpPrompt');
export const PROTECTED_ACTIONS = Symbol('ProtectActions');

/** Makes a provider's method an action. The method takes the checked input and the `Call`, and returns an object. */
export function McpAction(options: McpActionOptions): MethodDecorator {
  return SetMetadata(MCP_ACTION, options);
}

/** Marks a provider's method that returns a `WizardDefinition`. It is called once, at start. */
export function McpWizard(): MethodDecorator {
  return SetMetadata(MCP_WIZARD, true);
}

/** Makes a provider's method a resource. It takes the URI's variables and the `Call`, and returns the content, if any. */
export function McpResource(options: McpResourceOptions): MethodDecorator {
  return SetMetadata(MCP_RESOURCE, options);
}

/** Makes a provider's method a prompt. It takes the checked arguments and the `Call`, and returns a text or messages. */
export function McpPrompt(options: McpPromptOptions): MethodDecorator {
  return SetMetadata(MCP_PROMPT, options);
}

/**
 * Puts a provider class's guards and metadata on other actions, such as built-in ones. The global guards run for those
 * too, and find the class as the context's class and as its handler.
 */
export function ProtectActions(...selectors: [ActionSelector, ...ActionSelector[]]): ClassDecorator {
  return (target) => {
    const earlier = (Reflect.getMetadata(PROTECTED_ACTIONS, target) ?? []) as ActionSelector[];
    SetMetadata(PROTECTED_ACTIONS, [...earlier, ...selectors])(target);
  };
}
