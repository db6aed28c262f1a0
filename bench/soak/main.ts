// npm run soak -- [scenario...] [--scale=0.1] [--mixed-calls=100000]
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Argument, program } from 'commander';
import { messageOf } from '../../src/core/common/errors.js';
import { batches } from './batches.js';
import { crowd } from './crowd.js';
import { disk } from './disk.js';
import { faults } from './faults.js';
import { graphql } from './graphql.js';
import { messages } from './messages.js';
import { mixed } from './mixed.js';
import { regexes } from './regexes.js';
import { Run } from './run.js';
import { signIns } from './sign-ins.js';
import { slowReaders } from './slow-readers.js';
import { subscriptions } from './subscriptions.js';
import { text } from './text.js';
import { waits } from './waits.js';

const SCENARIOS = {
  waits,
  mixed,
  batches,
  subscriptions,
  graphql,
  'sign-in': signIns,
  'slow-readers': slowReaders,
  crowd,
  faults,
  disk,
  messages,
  text,
  regexes,
};
const LIMIT_MINUTES = 30;

program
  .name('npm run soak --')
  .addArgument(new Argument('[scenario...]', 'by default, all').choices(Object.keys(SCENARIOS)))
  .option('--scale <share>', 'of the full number of calls and cases, above 0 and up to 1', Number, 1)
  .option('--mixed-calls <count>', 'how many calls mixed makes; more find a smaller leak', Number, 15_000)
  .parse();
const { scale, mixedCalls } = program.opts<{ scale: number; mixedCalls: number }>();
if (!(mixedCalls >= 1)) program.error('--mixed-calls must be a number above 0, such as 100000.');
if (!(scale > 0 && scale <= 1)) program.error('--scale must be above 0 and at most 1, such as 0.1.');

const run = new Run(scale, mixedCalls, mkdtempSync(join(tmpdir(), 'gitlab-mcp-soak-')));
process.on('exit', () => rmSync(run.folder, { recursive: true, force: true, maxRetries: 3 }));
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));

for (const [name, scenario] of Object.entries(SCENARIOS)) {
  if (program.args.length > 0 && !program.args.includes(name)) continue;
  console.log(name);
  const start = Date.now();
  const limit = setTimeout(() => program.error(`${name} took over ${LIMIT_MINUTES} minutes.`), LIMIT_MINUTES * 60_000);
  await scenario(run).catch((error: unknown) => run.none('failures', [messageOf(error)]));
  clearTimeout(limit);
  run.say(`${Math.round((Date.now() - start) / 1000)} s`);
}
console.log(run.misses === 0 ? 'No misses.' : `Misses: ${run.misses}.`);
process.exit(run.misses === 0 ? 0 : 1);
