/** Reads a file that a user wrote, and reports a mistake in it with its line. */
import { isMap, isNode, isScalar, LineCounter, parseDocument } from 'yaml';
import type * as z from 'zod';
import { objectOf } from '../wire/messages.js';

type Issue = z.core.$ZodIssue;

/** Among the alternatives of a union, the one that the writer meant is the one that knows most of their keys. */
function likeliest(issue: Issue): Issue {
  if (issue.code === 'invalid_key' && issue.issues[0]) return { ...issue.issues[0], path: issue.path };
  if (issue.code !== 'invalid_union') return issue;
  const distance = (issues: Issue[]): number =>
    issues.reduce((sum, each) => {
      const inner = likeliest(each);
      if (inner.path.length > 0) return sum + 1;
      return (
        sum + (inner.code === 'unrecognized_keys' ? 10 * inner.keys.length : inner.code === 'invalid_format' ? 1 : 1000)
      );
    }, 0);
  const best = firstOf(issue.errors.toSorted((a, b) => distance(a) - distance(b))[0] ?? []);
  return best ? { ...best, path: [...issue.path, ...best.path] } : issue;
}

/** A misspelt key also leaves one missing; the misspelling is the better thing to name. */
function firstOf(issues: Issue[]): Issue | undefined {
  const all = issues.map(likeliest);
  return all.find(({ code }) => code === 'unrecognized_keys') ?? all[0];
}

export interface Format<T> {
  /** What the whole file is called in a message. */
  name: string;
  /** The latest version that this release reads. */
  version: number;
  schema: z.ZodType<T>;
}

export function mistakeIn(error: z.ZodError, name: string): { issue: Issue; message: string } {
  const issue = firstOf(error.issues) as Issue;
  return { issue, message: `${issue.path.join('.') || name}: ${issue.message}` };
}

/** JSON is YAML too, so one parser reads both. */
export function parseFile<T>(source: string, file: string, format: Format<T>): T {
  const lineCounter = new LineCounter();
  const document = parseDocument(source.replace(/^\uFEFF/, ''), { lineCounter, prettyErrors: false });
  const faultAt = (offset: number, message: string): Error =>
    new Error(`${file}:${lineCounter.linePos(offset).line}: ${message}`);
  const [syntax] = document.errors;
  if (syntax) throw faultAt(syntax.pos[0], syntax.message);

  const data: unknown = document.toJS();
  const { version } = objectOf(data);
  if (typeof version === 'number' && version > format.version) {
    throw faultAt(0, `format version ${version} needs a newer mcp-progress-gate; this one reads ${format.version}`);
  }
  const parsed = format.schema.safeParse(data);
  if (parsed.success) return parsed.data;

  const { issue, message } = mistakeIn(parsed.error, format.name);
  const outward = [...issue.path, null].map((_, cut) =>
    document.getIn(issue.path.slice(0, issue.path.length - cut), true),
  );
  let node = outward.find(isNode);
  if (issue.code === 'unrecognized_keys' && isMap(node)) {
    node = node.items.map(({ key }) => key).find((key) => isScalar(key) && key.value === issue.keys[0]) as typeof node;
  }
  throw faultAt(node?.range?.[0] ?? 0, message);
}
