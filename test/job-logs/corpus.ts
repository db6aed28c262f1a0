// Real output of failing tools, and the ways in which a runner and a busy job bury it.
import { readFileSync } from 'node:fs';
import { CauseFinder } from '../../src/actions/job/log/cause-finder.js';
import { LogCleaner } from '../../src/actions/job/log/cleaner.js';
import { failedJobLog } from '../../src/stand-in/runner-log.js';

const read = (name: string) => readFileSync(new URL(`corpus/${name}`, import.meta.url), 'utf8');

/** Model-labelled: an excerpt shows the cause if it holds one of these texts. */
const labels: Record<string, Record<string, string[]>> = JSON.parse(read('causes.json'));

export const outputOf = (half: string, name: string) => read(`${half}/${name}.txt`);

export const casesOf = (half: string) =>
  Object.entries(labels[half]).map(([name, causes]) => ({ name, causes, output: outputOf(half, name) }));

const WORDS = ['cart', 'login', 'order', 'invoice', 'search', 'profile', 'export', 'webhook', 'queue', 'mailer', 'tax'];

/** What passing work prints. */
export function noise(lines: number, seed = 0) {
  return Array.from({ length: lines }, (_, line) => {
    const i = line + seed;
    const word = `${WORDS[i % 11]}_${WORDS[Math.floor(i / 11) % 11]}`;
    const kinds = [
      `  ✓ ${word} throws an error when the id is missing (${i % 40} ms)`,
      `2026-03-02T09:15:${10 + (i % 50)}.120Z ERROR [${word}] request failed: connection refused, attempt ${i}`,
      `tests/test_${word}.py::test_error_is_reported PASSED [ 42%]`,
      `src/${word}.c:${i}:9: warning: unused variable 'error' [-Wunused-variable]`,
      `Compiling ${word}-error v0.${i % 9}.1`,
      `Error: simulated outage in ${word}`,
      `    at retry (src/${word}.js:${i}:11)`,
      `--- PASS: TestFailover_${word} (0.01s)`,
      `[INFO] Tests run: 12, Failures: 0, Errors: 0, Skipped: 0 -- in ${word}`,
      `Downloading ${word} 10%\rDownloading ${word} 60%\rDownloading ${word} 100%`,
    ];
    return `${kinds[i % kinds.length]}\n`;
  }).join('');
}

export const withTimestamps = (log: string) => log.replace(/(?<=^|\n)(?!$)/g, '2026-03-02T09:15:00.123456Z 01O ');

const afterScript = `$ docker compose logs\n${noise(300)}db | FATAL: role "root" does not exist\n$ ./cleanup.sh\nrm: cannot remove 'tmp': No such file or directory\n`;
const cleanUp = Array.from({ length: 400 }, (_, i) => `Removing build/cache/part-${i}.o\n`).join('');

function inside(output: string, before: string, after: string) {
  const commandEnd = output.indexOf('\n') + 1;
  return output.slice(0, commandEnd) + before + output.slice(commandEnd) + after;
}

export const WRAPPINGS: Record<string, (output: string, lines?: number) => string> = {
  'after noisy commands': (output, lines = 1000) =>
    failedJobLog({ script: `$ ./ci/setup.sh\n${noise(lines)}${output}`, afterScript }),
  'after noise in the same command': (output, lines = 1000) =>
    withTimestamps(failedJobLog({ script: inside(output, noise(lines), ''), afterScript })),
  'in the middle of a noisy command': (output, lines = 1000) =>
    failedJobLog({ script: inside(output, noise(lines / 2), noise(lines / 2, 500) + cleanUp), afterScript }),
};

export function causeIn(log: string) {
  const finder = new CauseFinder();
  const cleaner = new LogCleaner((line) => finder.add(line));
  cleaner.write(log);
  cleaner.end();
  return finder.cause();
}
