import { isObject, type JsonObject } from '../../core/common/json.js';

/** A query as Rails reads it, with its `?`; empty if there is nothing to send. */
export function queryString(query: JsonObject = {}): string {
  let params: URLSearchParams | undefined;
  for (const name in query)
    if (query[name] !== undefined) append((params ??= new URLSearchParams()), name, query[name]);
  return params?.size ? `?${params.toString()}` : '';
}

function append(params: URLSearchParams, name: string, value: unknown): void {
  if (Array.isArray(value)) for (const item of value) append(params, `${name}[]`, item);
  else if (isObject(value)) for (const key in value) append(params, `${name}[${key}]`, value[key]);
  else if (value !== undefined) params.append(name, (value as string | number | boolean | null)?.toString() ?? '');
}
