// Bundles view/ into one HTML document, which every build of the server then imports as a module.
import { writeFile } from 'node:fs/promises';
import { build } from 'esbuild';

const MODULE = 'src/adapters/mcp/features/views/document.js';

/** Hosts set a policy like this. With its own, the page stays off the network under one that does not. */
const NO_NETWORK = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'";

/** Returns esbuild's metafile, which names the packages in it. */
export async function buildView() {
  const { outputFiles, metafile } = await build({
    entryPoints: ['view/main.tsx', 'view/style.css'],
    outdir: 'build/view',
    write: false,
    bundle: true,
    minify: true,
    target: 'es2023',
    legalComments: 'none',
    metafile: true,
    logLevel: 'warning',
  });
  // esbuild escapes the closing tags in both.
  const [script, style] = ['.js', '.css'].map((end) => outputFiles.find(({ path }) => path.endsWith(end)).text);
  const html = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${NO_NETWORK}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>GitLab</title>
<style>${style}</style>
<main></main>
<script>${script}</script>
</html>`;
  await writeFile(MODULE, `export const DOCUMENT = ${JSON.stringify(html)};\n`);
  return metafile;
}
