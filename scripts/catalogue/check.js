// Checks the declared actions and reply types against GitLab's API descriptions, and against the action table of
// jmrplens/gitlab-mcp-server, which these scripts call the reference.
//
//   npm run check:catalogue [-- <domain>...]
//
// That data is not ours to ship. REFERENCE_DATA_DIR names the folder that holds it: reference/{actions,aliases}.tsv
// and gitlab/{routes,examples,openapi}.json. A difference that is meant goes in exceptions/<domain>.yaml:
//
//   - reason: GitLab pages this list, but its description leaves the parameters out.
//     findings: ['issue.participants param {page,per_page}']      # globs
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import picomatch from 'picomatch';
import { parse } from 'yaml';
import { entities } from './entities.js';
import { againstGitLab, againstReference, checkFields } from './findings.js';
import { GitLabData } from './gitlab-data.js';
import { actions, catalog } from './source.js';

const EXCEPTIONS = 'scripts/catalogue/exceptions';
const folder = process.env.REFERENCE_DATA_DIR ?? '../shared';
const domains = process.argv.slice(2);

const isWanted = (id) => domains.length === 0 || domains.includes(id.split('.')[0]);
const linesOf = (file) => readFileSync(join(folder, file), 'utf8').split('\n').filter(Boolean);

function referenceRows() {
  const [columns, ...rows] = linesOf('reference/actions.tsv').map((line) => line.split('\t'));
  return new Map(rows.map((row) => [row[0], Object.fromEntries(columns.map((name, at) => [name, row[at] ?? '']))]));
}

async function unknownAliases() {
  const findings = [];
  for (const [alias, id] of linesOf('reference/aliases.tsv')
    .slice(1)
    .map((line) => line.split('\t'))) {
    const found = await catalog.get(alias).catch(() => undefined);
    if (found?.id !== id) findings.push([`${id} alias ${alias}`, `it gives ${found?.id ?? 'no action'}`]);
  }
  return findings;
}

function allFindings() {
  const rows = referenceRows();
  const gitlab = new GitLabData(join(folder, 'gitlab'));
  const missing = [...rows.keys()].filter((id) => !actions.some((action) => action.id === id));
  const findings = actions.flatMap((action) =>
    [
      ...(rows.has(action.id) ? againstReference(action, rows.get(action.id)) : []),
      ...(action.rest ? againstGitLab(action, gitlab) : []),
    ].map(([subject, detail]) => [`${action.id} ${subject}`, detail]),
  );
  const ofEntities = entities().flatMap(({ name, route, fields }) =>
    [...checkFields(fields, gitlab.fieldsOf(route))].map(([subject, detail]) => [`entity.${name} ${subject}`, detail]),
  );
  return new Map([...ofEntities, ...missing.map((id) => [`${id} missing`, 'no action has this id']), ...findings]);
}

function allExceptions() {
  return readdirSync(EXCEPTIONS).flatMap((file) =>
    parse(readFileSync(join(EXCEPTIONS, file), 'utf8')).flatMap(({ reason, findings }) => {
      if (!reason) throw new Error(`An exception in ${file} has no reason.`);
      return findings.map((pattern) => ({ file, pattern, matches: picomatch(pattern, { nobracket: true }) }));
    }),
  );
}

async function check() {
  const findings = [...allFindings(), ...(await unknownAliases())];
  const exceptions = allExceptions();
  const wanted = findings.filter(([name]) => isWanted(name));
  const unexplained = wanted.filter(([name]) => !exceptions.some(({ matches }) => matches(name)));
  const stale = exceptions.filter(({ file, matches }) => isWanted(file) && !findings.some(([name]) => matches(name)));
  for (const [name, detail] of unexplained) console.log(`${name}: ${detail}`);
  for (const { file, pattern } of stale) console.log(`${file}: "${pattern}" matches nothing; remove it`);

  const checked = actions.filter(({ id }) => isWanted(id));
  console.log(
    `${checked.length} actions, ${checked.filter(({ rest }) => rest).length} with a route: ` +
      `${wanted.length - unexplained.length} differences explained, ${unexplained.length} not, ${stale.length} stale exceptions.`,
  );
  if (unexplained.length + stale.length > 0)
    console.log(`Fix each, or give its reason in ${EXCEPTIONS}/<domain>.yaml.`);
  return checked.length > 0 && unexplained.length + stale.length === 0;
}

if (!process.env.REFERENCE_DATA_DIR && !existsSync(join(folder, 'gitlab/routes.json'))) {
  console.log('SKIPPED: the catalogue check needs reference data. Set REFERENCE_DATA_DIR to its folder.');
} else if (!(await check())) {
  process.exitCode = 1;
}
