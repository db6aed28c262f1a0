// npm run bench -- [SECTION…] [--quick] [--peer FOLDER]
import { cpus, loadavg, totalmem } from 'node:os';
import { parseArgs } from 'node:util';
import { type Lab, openLab } from './lab.js';
import { calls } from './sections/calls.js';
import { catalog } from './sections/catalog.js';
import { files } from './sections/files.js';
import { jobs } from './sections/jobs.js';
import { scaling } from './sections/scaling.js';
import { start } from './sections/start.js';
import { tokens } from './sections/tokens.js';

const SECTIONS: Record<string, (lab: Lab) => Promise<void>> = { start, calls, tokens, files, catalog, scaling, jobs };

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { quick: { type: 'boolean', default: false }, peer: { type: 'string' } },
});
const unknown = positionals.find((name) => !Object.hasOwn(SECTIONS, name));
if (unknown) throw new Error(`No section is called "${unknown}". Choose from ${Object.keys(SECTIONS).join(', ')}.`);
if (process.platform !== 'linux') throw new Error('The benchmark reads CPU time and memory from /proc: use Linux.');

// Leaving by exit() ends the servers and removes the temporary folder.
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(1));

const machine = `${cpus().length} × ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GiB`;
console.log(`Node ${process.version}, ${machine}, load ${loadavg()[0]?.toFixed(1)}. Each cell: median (least–most).`);
const lab = await openLab(values);
for (const [name, run] of Object.entries(SECTIONS)) {
  if (positionals.length === 0 || positionals.includes(name)) await run(lab);
}
console.log(`\nEvery result was checked. ${Math.round(process.uptime())} s in all.`);
process.exit();
