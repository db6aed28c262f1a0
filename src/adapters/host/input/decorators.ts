import { ValidateNested } from 'class-validator';
import type { InputClass } from '../../../core/action/input/validate.js';

export const DESCRIPTION = Symbol('Describe');
export const NESTED_CLASS = Symbol('Nested');

/** Describes a property of an input class to the model. */
export function Describe(description: string): PropertyDecorator {
  return (prototype, name) => Reflect.defineMetadata(DESCRIPTION, description, prototype, name);
}

/** Names the class of a nested object, or of each object in an array. It includes `@ValidateNested()`. */
export function Nested(inputClass: () => InputClass): PropertyDecorator {
  return (prototype, name) => {
    Reflect.defineMetadata(NESTED_CLASS, inputClass, prototype, name);
    ValidateNested()(prototype, name);
  };
}
