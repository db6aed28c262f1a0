// Tests that need a program besides Node. Without it they are skipped by name; in CI they fail instead.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const COMMANDS = {
  Redis: ['redis-server', 'valkey-server'],
  nginx: ['nginx'],
  Chromium: ['chromium', 'chromium-browser', 'google-chrome'],
};
type Program = keyof typeof COMMANDS;

/** The program's full path, if it is installed. Debian puts nginx where only root's PATH looks. */
export function findProgram(program: Program): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter).flatMap((folder) => [folder, join(folder, '../sbin')]);
  return folders
    .flatMap((folder) => COMMANDS[program].map((name) => join(folder, name)))
    .find((file) => existsSync(file));
}

/** `describe`, for tests that need these programs: `describeWith(['Redis'], 'two replicas', () => ...)`. */
export function describeWith(programs: Program[], title: string, tests: () => void) {
  const missing = programs.filter((program) => !findProgram(program));
  if (missing.length === 0) describe(title, tests);
  else describe.skip(`[needs ${missing.join(' and ')}] ${title}`, tests);
}
