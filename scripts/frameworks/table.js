// Runs the gate on the stock frameworks, checks each verdict on the wire, and writes the table in docs/gate-frameworks.md.
// It installs them in build/frameworks, with npm and with micromamba from conda-forge.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import pLimit from 'p-limit';
import { format, resolveConfig } from 'prettier';
import { CONDA, FRAMEWORKS, NPM } from './setups.js';
import { witness } from './witness.js';

const PAGE = 'docs/gate-frameworks.md';
const FOLDER = resolve('build/frameworks');
const PYTHON = join(FOLDER, Object.entries(CONDA).flat().join('-'));
const REVISIONS = ['2025-11-25', '2026-07-28'];

process.env.FASTMCP_CHECK_FOR_UPDATES = 'off';
process.env.OTEL_SDK_DISABLED = 'true';

function install() {
  const run = (program, ...args) => execFileSync(program, args, { cwd: FOLDER, stdio: 'inherit' });
  cpSync(join(import.meta.dirname, 'servers'), FOLDER, { recursive: true });
  writeFileSync(join(FOLDER, 'package.json'), JSON.stringify({ private: true, type: 'module', dependencies: NPM }));
  run('npm', 'install', '--ignore-scripts', '--no-audit', '--no-fund', '--no-update-notifier', '--loglevel=error');
  const packages = Object.entries(CONDA).map((pair) => pair.join('='));
  const channel = ['--override-channels', '-c', 'conda-forge'];
  if (!existsSync(PYTHON)) run('micromamba', 'create', '-y', '-q', '-p', PYTHON, ...channel, ...packages);
}

/** For each revision: `unspoken`, `no frames`, or the rules that failed. */
async function gate(argv, name) {
  const [config, json] = ['config', 'report'].map((kind) => join(FOLDER, `${name}.${kind}.json`));
  const server = argv.includes('{port}') ? { launch: argv } : { command: argv };
  writeFileSync(config, JSON.stringify({ version: 1, servers: { server }, tools: [{ name: 'work' }] }));
  rmSync(json, { force: true });
  const flags = ['--config', config, '--json', json, '--html', join(FOLDER, `${name}.html`)];
  await once(
    spawn(process.execPath, ['dist/conformance.js', ...flags], { stdio: ['ignore', 'ignore', 'inherit'] }),
    'exit',
  );
  const { outcomes } = JSON.parse(readFileSync(json, 'utf8'));
  return REVISIONS.map((revision) => {
    const own = outcomes.filter(({ cell }) => cell.revision === revision);
    const open = own.find(({ status }) => status === 'unjudged');
    if (own[0].unspoken) return 'unspoken';
    if (open) return open.notes[0].startsWith('no frames came') ? 'no frames' : open.notes[0];
    return own.flatMap(({ status, row }) => (status === 'fail' ? row : [])).join();
  });
}

/** The verdict that what the witness saw calls for, in the form that `gate` gives, and in words. */
function verdictFor({ spoken, frames, stream, json, late }) {
  if (!spoken) return ['unspoken', 'not spoken'];
  if (frames === 0) return ['no frames', '? no frames'];
  const faults = [
    ...(late > 0 ? [['none-after-cancel,no-final-after-cancel', 'frames after a cancel']] : []),
    // Beside a JSON response, the GET stream is the only way for a frame.
    ...(stream === 'GET' && !json ? [['own-stream', 'frames on the GET stream']] : []),
  ];
  return [
    faults.map(([rules]) => rules).join(),
    faults.length > 0 ? `✗ ${faults.map(([, words]) => words).join('; ')}` : '✓',
  ];
}

const limit = pLimit(2);
const judged = new Map();

/** The words for each revision. The run fails if the gate and the witness disagree. */
function judge(file, stdio, flags) {
  const name = [file, stdio ? 'stdio' : 'http', ...flags].join('-');
  const program = file.endsWith('.py') ? join(PYTHON, 'bin/python') : process.execPath;
  const argv = [program, join(FOLDER, file), stdio ? 'stdio' : '{port}', ...flags];
  async function compare() {
    const verdicts = await gate(argv, name);
    const witnessed = await Promise.all(REVISIONS.map(async (revision) => verdictFor(await witness(argv, revision))));
    const [said, seen] = [verdicts, witnessed.map(([verdict]) => verdict)].map((each) => JSON.stringify(each));
    console.log(`${name}: ${said}${said === seen ? '' : `, but the wire shows ${seen}`}`);
    if (said !== seen) process.exitCode = 1;
    return witnessed.map(([, words]) => words);
  }
  if (!judged.has(name)) judged.set(name, limit(compare));
  return judged.get(name);
}

const conforms = (cells) => cells.every((words) => words === '✓' || words === 'not spoken');

async function row({ name: framework, file }, { name, stdio, flags, mend }, first) {
  const cells = await judge(file, stdio, flags);
  if (!conforms(cells) && !(mend && conforms(await judge(file, stdio, mend.flags)))) {
    console.log(`${framework}, ${name}: no setting is known to mend it`);
    process.exitCode = 1;
  }
  return `| ${[first ? framework : '', name, ...cells, conforms(cells) ? '' : mend?.setting].join(' | ')} |`;
}

install();
const rows = await Promise.all(FRAMEWORKS.flatMap((each) => each.setups.map((setup, i) => row(each, setup, i === 0))));
const table = [
  `| Framework | Transport | ${REVISIONS.join(' | ')} | What mends it |`,
  `|${' - |'.repeat(5)}`,
  ...rows,
].join('\n');
if (process.exitCode) console.log(`${table}\n${PAGE} is left as it was.`);
else {
  const page = readFileSync(PAGE, 'utf8').replace(/^\| Framework.*(\n\|.*)*/m, table);
  writeFileSync(PAGE, await format(page, { ...(await resolveConfig(PAGE)), filepath: PAGE }));
  console.log(`The wire bears out all ${judged.size * REVISIONS.length} verdicts. Wrote ${PAGE}.`);
}
