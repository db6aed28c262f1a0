import { readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, extname, join } from 'node:path';
import { isMap, isNode, isScalar, LineCounter, parseDocument } from 'yaml';
import type * as z from 'zod';
import { objectOf } from '../wire/messages.js';
import { FORMAT_VERSION, type Session, sessionSchema } from './schema.js';

export interface NamedSession extends Session {
  name: string;
  file: string;
}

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

/** JSON is YAML too, so one parser reads both. */
export function parseSession(source: string, file: string): Session {
  const lineCounter = new LineCounter();
  const document = parseDocument(source.replace(/^\uFEFF/, ''), { lineCounter, prettyErrors: false });
  const faultAt = (offset: number, message: string): Error =>
    new Error(`${file}:${lineCounter.linePos(offset).line}: ${message}`);
  const [syntax] = document.errors;
  if (syntax) throw faultAt(syntax.pos[0], syntax.message);

  const data: unknown = document.toJS();
  const { version } = objectOf(data);
  if (typeof version === 'number' && version > FORMAT_VERSION) {
    throw faultAt(0, `format version ${version} needs a newer mcp-progress-gate; this one reads ${FORMAT_VERSION}`);
  }
  const parsed = sessionSchema.safeParse(data);
  if (parsed.success) return parsed.data;

  const issue = firstOf(parsed.error.issues) as Issue;
  const outward = [...issue.path, null].map((_, cut) =>
    document.getIn(issue.path.slice(0, issue.path.length - cut), true),
  );
  let node = outward.find(isNode);
  if (issue.code === 'unrecognized_keys' && isMap(node)) {
    node = node.items.map(({ key }) => key).find((key) => isScalar(key) && key.value === issue.keys[0]) as typeof node;
  }
  throw faultAt(node?.range?.[0] ?? 0, `${issue.path.join('.') || 'the session'}: ${issue.message}`);
}

function filesIn(path: string): string[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new Error(`${path}: no such session file or folder`);
  if (!stats.isDirectory()) return [path];
  const names = readdirSync(path, { recursive: true, encoding: 'utf8' });
  const sessions = names.filter((name) => /(?<!\.schema)\.(ya?ml|json)$/i.test(name)).sort();
  if (sessions.length === 0) throw new Error(`${path}: this folder holds no .yaml or .json session`);
  return sessions.map((name) => join(path, name));
}

/** Each path is a session or a folder of them. A session goes by its file's name, unless another has the same. */
export function loadSessions(paths: string[]): NamedSession[] {
  const files = [...new Set(paths.flatMap(filesIn))];
  const stem = (file: string): string => basename(file, extname(file));
  return files.map((file) => ({
    ...parseSession(readFileSync(file, 'utf8'), file),
    name: files.some((other) => other !== file && stem(other) === stem(file)) ? file : stem(file),
    file,
  }));
}
