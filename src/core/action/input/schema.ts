import type { Settings } from '../../common/settings.js';
import { isAboveTier } from '../../common/tiers.js';
import type { Action } from '../action.js';
import { projectParamOf } from './other-names.js';
import type { Params, ParamSpec, ValueType } from './param.js';

/** The subset of JSON Schema that every client accepts: inline, and one type for each value. */
export interface Schema {
  type: ValueType;
  description?: string;
  enum?: readonly string[];
  minimum?: number;
  maximum?: number;
  format?: string;
  pattern?: string;
  minLength?: number;
  maxLength?: number;
  minItems?: number;
  maxItems?: number;
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: true;
}

export function inputSchema(all: Params, { defaultProject, tier }: Pick<Settings, 'defaultProject' | 'tier'>): Schema {
  const isOffered = ({ needs = [] }: ParamSpec): boolean =>
    !needs.some((need) => !need.onlyFor && isAboveTier(need.tier, tier));
  const params = tier ? Object.fromEntries(Object.entries(all).filter(([, { spec }]) => isOffered(spec))) : all;
  const name = projectParamOf(params);
  const project = params[name];
  if (!defaultProject || !project?.spec.required) return objectSchema(params);
  return objectSchema({
    ...params,
    [name]: project.optional().described(`Project id, path or URL (${defaultProject})`),
  });
}

/** An action's schema, with any `more` parameters that its tool adds. A read may default to the checkout's project. */
export function schemaOf({ params, kind }: Action, settings: Settings, more?: Params): Schema {
  const mayUseCheckout = kind === 'read' && params[projectParamOf(params)]?.spec.required;
  const defaultProject = settings.defaultProject ?? (mayUseCheckout ? settings.checkoutProject?.() : undefined);
  return inputSchema({ ...params, ...more }, { defaultProject, tier: settings.tier });
}

/**
 * Gemini refuses an object without `properties`, and the keyword `additionalProperties`. So each such object is asked
 * for as JSON text, which is read like the object itself.
 */
export function withoutFreeForm(schema: Schema): Schema {
  const { description, items, properties } = schema;
  if (schema.additionalProperties)
    return { type: 'string', description: `${description ? `${description}. ` : ''}A JSON object, as text` };
  if (items) return { ...schema, items: withoutFreeForm(items) };
  if (!properties) return schema;
  const members = Object.entries(properties).map(([name, member]) => [name, withoutFreeForm(member)] as const);
  return { ...schema, properties: Object.fromEntries(members) };
}

function objectSchema(params: Params): Schema {
  const entries = Object.entries(params);
  const required = entries.filter(([, param]) => param.spec.required).map(([name]) => name);
  return {
    type: 'object',
    properties: Object.fromEntries(entries.map(([name, param]) => [name, valueSchema(param.spec)])),
    ...(required.length > 0 && { required }),
  };
}

function valueSchema(spec: ParamSpec): Schema {
  const { type, description, enum: choices, minimum, maximum, keywords, items, members } = spec;
  return {
    type,
    ...(description && { description }),
    ...(choices && { enum: choices }),
    // "At least 1" is true of every id, and not worth its tokens.
    ...(minimum !== undefined && (minimum !== 1 || maximum !== undefined) && { minimum }),
    ...(maximum !== undefined && { maximum }),
    ...keywords,
    ...(items && { items: valueSchema(items.spec) }),
    ...(type === 'object' && (members ? objectSchema(members) : { additionalProperties: true })),
  };
}
