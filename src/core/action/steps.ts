// A workflow's steps: other actions, which it runs through the runner like any call.
import type { JsonObject } from '../common/json.js';
import type { Call, StepOptions } from './call.js';

/** What a workflow needs to know of an action to run it as a step. */
export interface Invocable<Input extends object = object, Output extends object = object> {
  readonly id: string;
  /** Never set. It carries the types of the parameters and of the result. */
  readonly typeOnly?: { readonly input: Input; readonly output: Output };
}

/** By the name that `run` calls each. A step with `onlyWith` runs only when that parameter of the workflow is given. */
export type Steps<ParamName = string> = Readonly<
  Record<string, Invocable | { readonly action: Invocable; readonly onlyWith: ParamName }>
>;

/** Runs an action as a step. */
export type StepFunction<Step> = Step extends { readonly action: infer Inner }
  ? StepFunction<Inner>
  : Step extends Invocable<infer Input, infer Output>
    ? (params: Input, options?: StepOptions) => Promise<Output>
    : never;

export type StepFunctions<Declared> = { readonly [Name in keyof Declared]: StepFunction<Declared[Name]> };

/** The actions whose work an action does. */
export interface Uses {
  /** It is off when any of these is. Its steps are added; list only what it reads, and actions with the same effect. */
  readonly uses?: readonly string[];
  /** The same by parameter: that parameter is refused when the action it names is off. */
  readonly usesWith?: Readonly<Record<string, string>>;
}

export function usesWithSteps(declared: Uses, steps: Steps): Uses {
  const uses = new Set(declared.uses);
  const usesWith = { ...declared.usesWith };
  for (const step of Object.values(steps)) {
    if (!('action' in step)) uses.add(step.id);
    else if ((usesWith[step.onlyWith] ??= step.action.id) !== step.action.id)
      throw new Error(
        `The parameter ${step.onlyWith} cannot stand for both ${usesWith[step.onlyWith]} and ${step.action.id}.`,
      );
  }
  return { uses: [...uses], ...(Object.keys(usesWith).length > 0 && { usesWith }) };
}

export function bindSteps(steps: Steps, call: Call): StepFunctions<Record<string, Invocable<JsonObject>>> {
  return Object.fromEntries(
    Object.entries(steps).map(([name, step]) => {
      const { id } = 'action' in step ? step.action : step;
      return [name, (params: JsonObject, options?: StepOptions) => call.invoke(id, params, options)];
    }),
  );
}
