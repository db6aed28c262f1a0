// What a DTO says of its properties for OpenAPI. It is plain metadata, so @nestjs/swagger need not be installed.
import type { ParamSpec } from '../../../core/action/input/param.js';
import type { InputClass } from '../../../core/action/input/validate.js';
import type { JsonObject } from '../../../core/common/json.js';

export interface ApiProperty extends JsonObject {
  readonly description?: string;
  readonly example?: unknown;
  readonly enum?: unknown;
  readonly type?: unknown;
}

const KEYWORDS = ['format', 'pattern', 'minLength', 'maxLength', 'minItems', 'maxItems'];

/** From `@ApiProperty`, and from what Swagger's CLI plugin has made of the property's comment. */
export function apiPropertyOf(dto: InputClass, name: string): ApiProperty {
  const generated = (
    dto as { _OPENAPI_METADATA_FACTORY?(): Record<string, ApiProperty> }
  )._OPENAPI_METADATA_FACTORY?.();
  const declared = Reflect.getMetadata('swagger/apiModelProperties', dto.prototype as object, name) as ApiProperty;
  return { ...generated?.[name], ...declared };
}

/** Fills in what the validation rules leave unsaid. */
export function withApiProperty(spec: ParamSpec, api: ApiProperty): ParamSpec {
  const stated = KEYWORDS.filter((name) => api[name] !== undefined).map((name) => [name, api[name]] as const);
  const choices = spec.type === 'string' && Array.isArray(api.enum) ? api.enum.map(String) : undefined;
  return {
    ...spec,
    enum: spec.enum ?? choices,
    minimum: spec.minimum ?? (api.minimum as number | undefined),
    maximum: spec.maximum ?? (api.maximum as number | undefined),
    keywords: { ...Object.fromEntries(stated), ...spec.keywords },
  };
}
