// Drives the built server, on its stand-in GitLab, with a real SDK client.
import { tmpdir } from 'node:os';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { SCENES } from './scenes.js';
import { Screen } from './screen.js';

const screen = new Screen(process.stdout);
const client = new Client({ name: 'demo', version: '1.0.0' }, { capabilities: { elicitation: {} } });
const args = ['dist/main.js', '--demo', '--log-level=warn', `--allowed-upload-dirs=${tmpdir()}`];
const transport = new StdioClientTransport({ command: process.execPath, args, stderr: 'pipe' });
// The server's log has an audit line for every write, and is shown only if something goes wrong.
const log: Buffer[] = [];
transport.stderr?.on('data', (chunk: Buffer) => log.push(chunk));
try {
  await client.connect(transport);
  for (const [title, play] of SCENES) {
    screen.title(title);
    screen.say(await play({ client, screen }));
  }
} catch (error) {
  process.stderr.write(Buffer.concat(log));
  throw error;
} finally {
  await client.close();
}
