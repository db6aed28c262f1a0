// Clients that stop reading while the server has far more to say than it may keep.
import { existsSync, writeFileSync } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { times } from '../inputs.js';
import { type Call, type CallOptions, Client, ERAS, timeOrdinaryCalls } from './client.js';
import { STORED, storePackageFile } from './long-actions.js';
import { inLanes, KiB, MiB, percentile, type Run, until } from './run.js';
import { type Rig, withRig } from './server.js';
import { wireTo } from './wire.js';

/** With 512 frames for the download, that makes 32 MiB of frames. */
const PADDING = '-'.repeat(64 * KiB);
const FILE_BYTES = 32 * MiB;
const HTTP_CLIENTS = 8;

export async function slowReaders(run: Run): Promise<void> {
  await withRig(run, { transport: 'http' }, (rig) => overHttp(run, rig));
  await withRig(run, { transport: 'stdio' }, (rig) => overStdio(run, rig));
}

function offerFile({ gitlab, folder }: Rig): (client: Client, name: string, options?: CallOptions) => Call {
  const content = Buffer.alloc(FILE_BYTES);
  writeFileSync(join(folder, 'source'), content);
  storePackageFile(gitlab.state, join(folder, 'source'), content);
  return (client, name, options) =>
    client.start('package.download', { ...STORED, output_path: join(folder, name) }, { padding: PADDING, ...options });
}

async function checkResults(run: Run, calls: Call[]): Promise<void> {
  const results = await Promise.all(calls.map(({ result }) => result));
  const lost = results.filter((result) => !result || result.isError).map((result) => result?.text ?? 'no result');
  run.none('results lost once it reads again', lost);
}

async function overHttp(run: Run, rig: Rig): Promise<void> {
  const wire = wireTo(rig);
  const clients = await Promise.all(ERAS.map((era) => Client.connect(wire, rig.gitlab.token, era)));
  const other = await Client.connect(wire, rig.gitlab.tokens.otherUser);
  const download = offerFile(rig);
  await download(other, 'warm-up').result;
  await timeOrdinaryCalls(other, 200);
  const alone = percentile(await timeOrdinaryCalls(other, 200), 0.5);
  const before = await rig.vitals();

  const unread: IncomingMessage[] = [];
  const names = times(HTTP_CLIENTS, (index) => `copy-${index}`);
  const onHead = (response: IncomingMessage): void => void unread.push(response.pause());
  const calls = names.map((name, index) => download(clients[index % 2]!, name, { onHead }));
  const unsaved = (): string[] => names.filter((name) => !existsSync(join(rig.folder, name)));
  await until(() => unsaved().length === 0, 60_000);
  run.none('HTTP: downloads held up by their unread frames', unsaved());
  run.atMost('heap for each such client', ((await rig.vitals()).heap - before.heap) / HTTP_CLIENTS / MiB, 10, ' MiB');
  const meanwhile = percentile(await timeOrdinaryCalls(other, 200), 0.5);
  run.atMost(`another caller's median call, against ${alone.toFixed(1)} ms before`, meanwhile / alone, 2, 'x');
  for (const response of unread) response.resume();
  await checkResults(run, calls);
  run.atMost('heap growth after that', ((await rig.vitals()).heap - before.heap) / MiB, 3, ' MiB');
}

async function overStdio(run: Run, rig: Rig): Promise<void> {
  const client = await Client.connect(wireTo(rig), rig.gitlab.token);
  const download = offerFile(rig);
  rig.gitlab.on('GET', '/projects/1/issues/1', { json: { iid: 1, description: 'Long. '.repeat(4000) } });
  const read = (): Call => client.start('issue.get', { project_id: 1, issue_iid: 1, fields: ['description'] });
  await Promise.all([download(client, 'warm-up').result, read().result]);
  const before = await rig.vitals();

  rig.child.stdout.pause();
  const calls = [download(client, 'copy')];
  await until(() => existsSync(join(rig.folder, 'copy')), 60_000);
  // It also goes on asking, for some 48 KB each time.
  await inLanes(run.scaled(2000, 600), 4, () => sleep(10, calls.push(read())));
  run.atMost(
    `stdio: heap with ${calls.length} results unread`,
    ((await rig.vitals()).heap - before.heap) / MiB,
    10,
    ' MiB',
  );
  rig.child.stdout.resume();
  await checkResults(run, calls);
}
