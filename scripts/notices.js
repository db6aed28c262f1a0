// The licences of bundled packages ask that their notices travel with their code.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** Writes the notice of each package that went into an esbuild bundle. */
export function writeNotices({ inputs }, folder) {
  const roots = new Set(Object.keys(inputs).map((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0]));
  roots.delete(undefined);
  const notices = new Set([...roots].map(noticeOf).sort());
  const heading = 'The bundled files in this folder hold code from these packages.';
  writeFileSync(join(folder, 'THIRD-PARTY-NOTICES.txt'), [heading, ...notices].join(`\n\n${'='.repeat(80)}\n`) + '\n');
}

function noticeOf(root) {
  const { name, version, license, author } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  const texts = readdirSync(root)
    .filter((file) => /^(licen[cs]e|notice|copying)/i.test(file))
    .map((file) => readFileSync(join(root, file), 'utf8').trim());
  if (texts.length === 0 && !license) throw new Error(`${name} states no licence, so it cannot be bundled.`);
  const credit = `By ${author?.name ?? author ?? 'its authors'}. The package has no licence file.`;
  return [`${name} ${version} (${license ?? 'see below'})`, ...(texts.length > 0 ? texts : [credit])].join('\n\n');
}
