// Says which packages a bundle holds: to their licences, which ask that notices travel with code, and to scanners.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export const manifestIn = (folder) => JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));

/** The packages with code in these esbuild bundles, once for each version. */
export function packagesIn(...metafiles) {
  const files = metafiles
    .flatMap(({ outputs }) => Object.values(outputs))
    .flatMap(({ inputs }) => Object.keys(inputs).filter((file) => inputs[file].bytesInOutput > 0));
  const folders = new Set(files.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []));
  const packages = [...folders].map((folder) => ({ ...manifestIn(folder), folder }));
  const byRelease = new Map(packages.map((each) => [`${each.name} ${each.version}`, each]));
  return [...byRelease.keys()].sort().map((release) => byRelease.get(release));
}

export function writeNotices(packages, folder) {
  const parts = ['The bundled files in this folder hold code from these packages.', ...packages.map(noticeOf)];
  writeFileSync(join(folder, 'THIRD-PARTY-NOTICES.txt'), parts.join(`\n\n${'='.repeat(80)}\n`) + '\n');
}

function noticeOf({ name, version, license, author, folder }) {
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|notice|copying)/i.test(file))
    .map((file) => readFileSync(join(folder, file), 'utf8').trim());
  if (texts.length === 0 && !license) throw new Error(`${name} states no licence, so it cannot be bundled.`);
  const credit = `By ${author?.name ?? author ?? 'its authors'}. The package has no licence file.`;
  return [`${name} ${version} (${license ?? 'see below'})`, ...(texts.length > 0 ? texts : [credit])].join('\n\n');
}

/** A software bill of materials, in CycloneDX. */
export function writeSbom(packages, folder) {
  const sbom = {
    bomFormat: 'CycloneDX',
    specVersion: '1.5',
    version: 1,
    metadata: { component: { ...componentOf(manifestIn('.')), type: 'application' } },
    components: packages.map(componentOf),
  };
  writeFileSync(join(folder, 'sbom.cdx.json'), `${JSON.stringify(sbom, null, 2)}\n`);
}

function componentOf({ name, version, license }) {
  const purl = `pkg:npm/${name.replace('@', '%40')}@${version}`;
  return { type: 'library', name, version, purl, licenses: license && [{ expression: license }] };
}
