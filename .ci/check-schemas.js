// Replays the bundled sessions, and checks every message on the wire against the protocol's published JSON Schemas.
// MCP_SCHEMAS names a folder that holds schema-<revision>.json for each revision.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import { Ajv2020 } from 'ajv/dist/2020.js';

const REVISIONS = ['2025-03-26', '2025-06-18', '2025-11-25', '2026-07-28'];
const RESULTS = { initialize: 'InitializeResult', 'server/discover': 'DiscoverResult', 'tools/call': 'CallToolResult' };
const TRACE = 'build/trace.jsonl';

const folder = process.env.MCP_SCHEMAS ?? '../shared/mcp';
if (!existsSync(folder)) {
  console.log('SKIPPED: the check of captured messages against the MCP schemas. Set MCP_SCHEMAS to their folder.');
  process.exit(0);
}

function validatorFor(revision) {
  const schema = JSON.parse(readFileSync(join(folder, `schema-${revision}.json`), 'utf8'));
  const ajv = new (schema.$defs ? Ajv2020 : Ajv)({ strict: false, validateFormats: false }).addSchema(schema, 'mcp');
  return (name, value) => {
    const validate = ajv.getSchema(`mcp#/${schema.$defs ? '$defs' : 'definitions'}/${name}`);
    if (!validate) return `this revision has no ${name}`;
    return validate(value) ? undefined : `not a ${name}: ${ajv.errorsText(validate.errors)}`;
  };
}

/** The definitions that a message must fit, each with the part of it that they describe. */
function claims({ from, answers, message }) {
  const side = from === 'client' ? 'Client' : 'Server';
  const envelope = ['JSONRPCMessage', message];
  if (message.method) return [envelope, [side + ('id' in message ? 'Request' : 'Notification'), message]];
  if (message.error) return [envelope];
  const result = message.result.resultType === 'input_required' ? 'InputRequiredResult' : RESULTS[answers];
  return [envelope, [result ?? `${side}Result`, message.result]];
}

const flags = ['--revision', REVISIONS.join(), '--mode', 'stdio,sse-stateless,json-sessions', '--surface', 'meta'];
const replay = spawnSync(process.execPath, ['dist/conformance.js', 'replay', ...flags, '--trace', TRACE]);
if (replay.status !== 0) console.log(`${replay.stdout}${replay.stderr}`);

const entries = readFileSync(TRACE, 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));
let passed = replay.status === 0;
for (const revision of REVISIONS) {
  const validate = validatorFor(revision);
  const own = entries.filter((entry) => entry.revision === revision);
  const faults = own.flatMap((entry) =>
    claims(entry).flatMap(([name, value]) => {
      const fault = validate(name, value);
      return fault ? `${fault.slice(0, 300)}\n  ${JSON.stringify(entry).slice(0, 300)}` : [];
    }),
  );
  console.log([`${revision}: ${own.length} messages, ${faults.length} faults`, ...faults.slice(0, 5)].join('\n'));
  passed &&= own.length > 0 && faults.length === 0;
}
process.exit(passed ? 0 : 1);
