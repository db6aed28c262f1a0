import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { launch } from '../support/process.js';

/** A new empty folder for each test. */
export function useFolder() {
  const folder = { path: '' };
  beforeEach(() => void (folder.path = realpathSync(mkdtempSync(join(tmpdir(), 'own-machine-')))));
  afterEach(() => rmSync(folder.path, { recursive: true }));
  return folder;
}

/** Runs the executable to its end. `output` is all that it printed. */
export async function run(args: string[], env: Record<string, string>, onLine?: (line: string) => unknown) {
  const { child, exited, stderr } = launch(args, env);
  child.stdin.end();
  const lines: string[] = [];
  for await (const line of createInterface(child.stdout)) {
    lines.push(line);
    await onLine?.(line);
  }
  return { code: await exited, output: [...lines, ...stderr].join('\n') };
}
