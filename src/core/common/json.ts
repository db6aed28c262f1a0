export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** `undefined` for text that is not JSON. The parser's own error quotes the text, which may hold a secret. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Reads a dotted path, such as `namespace.id`, from a reply in which any field may be missing or of another type. */
export function valueAt(value: unknown, path: string): unknown {
  for (const key of path.split('.')) {
    if (typeof value !== 'object' || value === null || !Object.hasOwn(value, key)) return undefined;
    value = (value as JsonObject)[key];
  }
  return value;
}

export function textAt(value: unknown, path: string): string | undefined {
  const found = valueAt(value, path);
  return typeof found === 'string' ? found : undefined;
}

export function objectsIn(value: unknown): JsonObject[] {
  return Array.isArray(value) ? value.filter(isObject) : [];
}

/** Whether arrays and objects nest more than `limit` deep. Recursion stops at the limit, so any value is safe. */
export function nestsDeeperThan(value: unknown, limit: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  if (limit === 0) return true;
  // Every reply from GitLab passes here, so no object's values are copied.
  if (Array.isArray(value)) return value.some((item) => nestsDeeperThan(item, limit - 1));
  for (const key in value) if (nestsDeeperThan((value as JsonObject)[key], limit - 1)) return true;
  return false;
}

/** The most that a caller may send: far above any action's parameters, and far below what strains stack or heap. */
export const INPUT_LIMITS = { nesting: 64, values: 50_000 };

/** Whether JSON text holds more than about `limit` values. Ask before parsing: a value can take 30 times its text. */
export function holdsMoreValuesThan(text: string, limit: number): boolean {
  if (text.length <= limit) return false;
  let count = 0;
  let inString = false;
  for (let index = 0; index < text.length && count <= limit; index++) {
    const character = text[index];
    if (character === '\\') index++;
    else if (character === '"') inString = !inString;
    else if (!inString && (character === ',' || character === '[' || character === '{')) count++;
  }
  return count > limit;
}

/** Drops the members that are null or undefined, at any depth. */
export function withoutNulls<Value>(value: Value): Value {
  if (Array.isArray(value)) return value.map(withoutNulls) as Value;
  if (!isObject(value)) return value;
  const present = Object.entries(value).filter(([, member]) => member !== null && member !== undefined);
  return Object.fromEntries(present.map(([name, member]) => [name, withoutNulls(member)])) as Value;
}
