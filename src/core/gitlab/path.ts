import { ActionError } from '../common/errors.js';
import { memoized } from '../common/memoized.js';
import { quote } from '../common/text.js';

/** A path below `/api/v4` whose variable parts are encoded. Only `path` and `fillPath` make one. */
export type ApiPath = string & { readonly encoded: unique symbol };

/** A string or number is one segment. An array is several, for the few routes that take folders. */
type PathPart = string | number | readonly string[];

/** ``path`/projects/${id}/issues` ``: no value can change the route. */
export function path(literals: TemplateStringsArray, ...parts: PathPart[]): ApiPath {
  return String.raw({ raw: literals }, ...parts.map(encodePart)) as ApiPath;
}

/** Fills a template from `values`: `:name` is one segment, and `*name` keeps its slashes. */
export function fillPath(
  template: string,
  values: Record<string, unknown>,
  escapesDots?: (name: string) => boolean | undefined,
): ApiPath {
  const { start, variables } = parsed(template);
  let filled = start;
  for (const { name, keepsSlashes, after } of variables) {
    const value = values[name] as string | number | undefined;
    if (value === undefined) throw new ActionError('input', `${name} is required.`);
    const part = encodePart(keepsSlashes ? String(value).split('/') : value);
    filled += (escapesDots?.(name) ? part.replaceAll('.', '%2E') : part) + after;
  }
  return filled as ApiPath;
}

export function namesInPath(template: string): readonly string[] {
  return parsed(template).names;
}

const parsed = memoized((template: string) => {
  const variables = [...template.matchAll(/([:*])(\w+)(.*?)(?=[:*]\w|$)/g)].map(([, kind, name = '', after = '']) => ({
    name,
    keepsSlashes: kind === '*',
    after,
  }));
  return { start: template.replace(/[:*]\w.*/, ''), variables, names: variables.map(({ name }) => name) };
});

/** `team%2Fapp` as `team/app`; a name with a real slash was not encoded. A branch or file may truly have a `%2F`. */
export function decodedOnce(name: string): string {
  if (name.includes('/') || !/%2f/i.test(name)) return name;
  try {
    return decodeURIComponent(name);
  } catch {
    return name;
  }
}

function encodePart(part: PathPart): string {
  return typeof part === 'object' ? part.map(encodeSegment).join('/') : encodeSegment(String(part));
}

function encodeSegment(segment: string): string {
  if (/^[\w-]+$/.test(segment)) return segment;
  // URL parsers and proxies collapse dot segments, even encoded ones.
  if (segment === '' || /(^|\/)\.\.?(\/|$)/.test(decodedOnce(segment)) || /\p{Surrogate}/u.test(segment)) {
    throw new ActionError(
      'input',
      `${quote(segment)} is not a usable name: it is empty, malformed, or has a "." or ".." part.`,
    );
  }
  return encodeURIComponent(segment);
}
