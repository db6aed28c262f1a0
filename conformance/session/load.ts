import { readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, extname, join } from 'node:path';
import { parseFile } from '../files/parse.js';
import { FORMAT_VERSION, type Session, sessionSchema } from './schema.js';

export interface NamedSession extends Session {
  name: string;
  file: string;
}

export const parseSession = (source: string, file: string): Session =>
  parseFile(source, file, { name: 'the session', version: FORMAT_VERSION, schema: sessionSchema });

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
