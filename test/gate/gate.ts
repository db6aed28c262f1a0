import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { useTempFolder } from '../support/temp-folder.js';

export const GATE = resolve('dist/conformance.js');
export const SERVER = resolve('dist/main.js');
export const FAULTY = resolve('test/gate/servers/faulty.js');
export const PLAIN_SDK = resolve('test/gate/servers/plain-sdk.js');

export const folder = useTempFolder('gate-test');

let files = 0;
export const newPath = (name: string) => join(folder, `${++files}-${name}`);

export function newFile(name: string, content: string) {
  const path = newPath(name);
  writeFileSync(path, content);
  return path;
}

export const newSession = (session: object) =>
  newFile('session.json', JSON.stringify({ version: 2, title: 'A session', ...session }));

export async function node(args: string[], env = {}, cwd?: string) {
  const child = spawn(process.execPath, args, {
    cwd,
    env: { ...process.env, ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
  return { code, stdout, stderr };
}

/** Runs a judging command, and reads its JSON report too. */
export async function gate([command, ...args]: string[], { env = {} } = {}) {
  const json = newPath('report.json');
  const run = await node([GATE, command, '--json', json, ...args], env);
  const report = JSON.parse(readFileSync(json, 'utf8'));
  const rows = (status: string) => [
    ...new Set(report.outcomes.filter((each: any) => each.status === status).map((each: any) => each.row)),
  ];
  return { ...run, report, rows };
}

/** Runs `use` with the URL that a process says it is listening on. */
export async function withListener<T>(args: string[], use: (url: string) => Promise<T>, env = {}): Promise<T> {
  const child = spawn(process.execPath, args, { env: { ...process.env, ...env }, stdio: ['ignore', 'ignore', 'pipe'] });
  const exited = once(child, 'exit');
  try {
    const url = await new Promise<string>((found, reject) => {
      void exited.then(() => reject(new Error(`${args.join(' ')} ended`)));
      createInterface({ input: child.stderr }).on('line', (line) => {
        const match = /listening.*?(http:[^\s"]+)/.exec(line);
        if (match) found(match[1]);
      });
    });
    return await use(url);
  } finally {
    child.kill();
    await exited;
  }
}
