// Drives the built server, on its stand-in GitLab, with a real SDK client.
import { tmpdir } from 'node:os';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { SCENES } from './scenes.js';
import { Screen } from './screen.js';

const screen = new Screen(process.stdout);
const client = new Client({ name: 'demo', version: '1.0.0' }, { capabilities: { elicitation: {} } });
const args = ['dist/main.js', '--demo', '--log-level=warn', `--allowed-upload-dirs=${tmpdir()}`];
await client.connect(new StdioClientTransport({ command: process.execPath, args }));
try {
  for (const [title, play] of SCENES) {
    screen.title(title);
    screen.say(await play({ client, screen }));
  }
} finally {
  await client.close();
}
