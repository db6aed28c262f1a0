// Packs the built server as an MCP Bundle, which a desktop client installs with one click.
import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { manifestIn } from './bundled-packages.js';

const STAGE = 'build/mcpb';
const { name, version, description, license, engines } = manifestIn('.');

const manifest = {
  manifest_version: '0.3',
  name,
  display_name: 'GitLab',
  version,
  description,
  author: { name },
  license,
  server: {
    type: 'node',
    entry_point: 'dist/main.js',
    mcp_config: {
      command: 'node',
      args: ['${__dirname}/dist/main.js'],
      env: {
        GITLAB_URL: '${user_config.gitlab_url}',
        GITLAB_TOKEN: '${user_config.token}',
        GITLAB_MCP_READ_ONLY: '${user_config.read_only}',
      },
    },
  },
  tools_generated: true,
  user_config: {
    gitlab_url: {
      type: 'string',
      title: 'GitLab address',
      description: 'The instance, with its sub-path if it has one',
      default: 'https://gitlab.com',
      required: true,
    },
    token: {
      type: 'string',
      title: 'Access token',
      description: 'A GitLab access token with the api scope, or read_api to only read',
      sensitive: true,
      required: true,
    },
    read_only: { type: 'boolean', title: 'Read only', description: 'Offer only actions that read', default: false },
  },
  compatibility: { runtimes: { node: engines.node } },
};

rmSync(STAGE, { recursive: true, force: true });
// Not the bytecode, which fits only the Node that built it.
const notices = readdirSync('dist').filter((file) => /^(THIRD|sbom)/i.test(file));
for (const path of ['LICENSE', ...['main.js', 'chunks', ...notices].map((file) => `dist/${file}`)])
  cpSync(path, `${STAGE}/${path}`, { recursive: true });
writeFileSync(`${STAGE}/package.json`, JSON.stringify({ name, version, type: 'module' }));
writeFileSync(`${STAGE}/manifest.json`, JSON.stringify(manifest, null, 2));

// `pack` validates the manifest first, and lists every file.
const cli = 'node_modules/@anthropic-ai/mcpb/dist/cli/cli.js';
try {
  execFileSync(process.execPath, [cli, 'pack', STAGE, `build/${name}.mcpb`], { encoding: 'utf8' });
} catch (error) {
  throw new Error(`mcpb pack failed:\n${error.stdout}`, { cause: error });
}
console.log(`Wrote build/${name}.mcpb`);
