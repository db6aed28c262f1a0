import assert from 'node:assert/strict';
import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { DISTANT, MIB, writeRandomFile, writeSmallFiles } from '../inputs.js';
import { firstLine, helperScript, type Lab } from '../lab.js';
import { interleaved, residentMib, timed } from '../measure.js';
import { printComparisons, printTable, spread } from '../report.js';
import { action, type Contender, ours, peer, withServer } from '../servers.js';

const STREAM_MIB = 256;
const PACKAGE = { project_id: '1', package_name: 'big', package_version: '1', file_name: 'big.bin' };

type Direction = 'up' | 'down';

export async function files(lab: Lab): Promise<void> {
  await uploadMemory(lab);
  await speed(lab);
  await largeFileMemory(lab);
  await manyFiles(lab);
}

async function uploadMemory(lab: Lab): Promise<void> {
  const path = join(lab.folder, 'attachment.bin');
  writeRandomFile(path, 100);
  const upload = (contender: Contender, file: string) => () =>
    withServer(lab, contender, {}, async (client, server) => {
      assert.match((await client.call(contender.upload(file))).text, /uploads\/\w+\/attachment\.bin/);
      return { peak: residentMib(server, 'peak') };
    });
  // The peer takes only a path from its working folder.
  const peaks = await interleaved(lab.rounds(3), { ours: upload(ours, path), peer: upload(peer, 'attachment.bin') });
  printComparisons('Memory for an upload', 'Peer', [
    { measure: 'Peak for 100 MiB, MiB', ours: peaks('ours', 'peak'), other: peaks('peer', 'peak'), must: 4 },
  ]);
}

/** A random file, and the ways to move it. Each transfer has a new process, and its hash is checked. */
class BigFile {
  private readonly paths: Record<Direction, string>;
  private readonly sha256: string;

  constructor(
    private readonly lab: Lab,
    private readonly mib: number,
  ) {
    this.paths = { up: join(lab.folder, `${mib}.bin`), down: join(lab.folder, 'downloaded.bin') };
    this.sha256 = writeRandomFile(this.paths.up, mib);
  }

  async byServer(direction: Direction): Promise<{ ms: number; peak: number }> {
    await this.makeRoom(direction);
    const call =
      direction === 'up'
        ? action('package.publish', { ...PACKAGE, file_path: this.paths.up })
        : action('package.download', { ...PACKAGE, output_path: this.paths.down });
    return withServer(this.lab, ours, {}, async (client, server) => {
      const ms = await timed(async () => this.check(direction, (await client.call(call, { progress: true })).data));
      assert.ok(client.frames >= this.mib);
      return { ms, peak: residentMib(server, 'peak') };
    });
  }

  async byBareStream(direction: Direction): Promise<{ ms: number }> {
    await this.makeRoom(direction);
    const { url, token } = this.lab.gitlab;
    const file = `${url}/api/v4/projects/1/packages/generic/big/1/big.bin`;
    const args = [helperScript('bare-stream'), direction === 'up' ? 'PUT' : 'GET', file, this.paths[direction]];
    const node = this.lab.node(args, { GITLAB_TOKEN: token });
    const result = await firstLine<{ ms: number; status: number; sha256: string }>(node);
    await node.stop();
    assert.ok(result.status < 300);
    this.check(direction, result);
    return { ms: result.ms };
  }

  private check(direction: Direction, result: { sha256?: unknown } | undefined): void {
    assert.deepEqual([result?.sha256, statSync(this.paths[direction]).size], [this.sha256, this.mib * MIB]);
  }

  private async makeRoom(direction: Direction): Promise<void> {
    rmSync(this.paths.down, { force: true });
    if (direction === 'up') await fetch(`${this.lab.gitlab.url}/api/v4/packages`, { method: 'DELETE' });
  }
}

async function speed(lab: Lab): Promise<void> {
  const file = new BigFile(lab, STREAM_MIB);
  const rows = [];
  for (const direction of ['up', 'down'] as const) {
    const samples = await interleaved<'ours' | 'bare', { ms: number }>(lab.rounds(9), {
      ours: () => file.byServer(direction),
      bare: () => file.byBareStream(direction),
    });
    const measure = `${STREAM_MIB} MiB ${direction}, ms`;
    rows.push({ measure, ours: samples('ours', 'ms'), other: samples('bare', 'ms'), must: 0.8, aim: 0.95 });
  }
  printComparisons('Transfer speed, with progress', 'Bare stream', rows);
}

async function largeFileMemory(lab: Lab): Promise<void> {
  const file = new BigFile(lab, 1024);
  const [up, down] = [await file.byServer('up'), await file.byServer('down')];
  const rows = Object.entries({ 'package.publish': up, 'package.download': down });
  printTable(
    'A file of 1 GiB',
    ['Action', 'Peak memory, MiB', 'Time, ms'],
    rows.map(([id, { peak, ms }]) => [id, spread([peak]), spread([ms])]),
  );
}

async function manyFiles(lab: Lab): Promise<void> {
  const directory_path = join(lab.folder, 'small');
  const paths = writeSmallFiles(directory_path, 200);
  const target = { project_id: '1', package_name: DISTANT.package, package_version: '1' };
  await withServer(lab, ours, {}, async (client) => {
    let version = 1;
    const together = async (): Promise<void> => {
      // Files that a version already has would be skipped.
      const params = { ...target, package_version: `${++version}`, directory_path };
      const { data } = await client.call(action('package.publish_directory', params));
      assert.equal(data?.total_files, paths.length);
    };
    const singly = async (): Promise<void> => {
      for (const file_path of paths) {
        const { data } = await client.call(action('package.publish', { ...target, file_path }));
        assert.equal(data?.size, statSync(file_path).size);
      }
    };
    const [other, own] = [[await timed(singly)], [await timed(together), await timed(together), await timed(together)]];
    printComparisons('publish_directory', 'One at a time', [
      { measure: `${paths.length} files at ${DISTANT.latencyMs} ms latency, ms`, ours: own, other, must: 5 },
    ]);
  });
}
