import { readFileSync, truncateSync } from 'node:fs';
import { useGitLab, useServer } from '../support/server.js';
import { MIB, PACKAGE, stored, useDisk } from './setup.js';

const disk = useDisk();
const gitlab = useGitLab();
const server = useServer(gitlab, { env: disk.env });

// Only Linux tells another process's peak.
const onLinux = process.platform === 'linux' ? it : it.skip;

onLinux('a file of 256 MiB goes up and comes down in under 150 MiB of memory', async () => {
  truncateSync(disk.write('a.bin'), 256 * MIB);
  const up = await server.call('package.publish', { ...PACKAGE, file_path: disk.at('a.bin') });
  const down = await server.call('package.download', { ...PACKAGE, file_name: 'a.bin', output_path: disk.at('b.bin') });
  const [{ sha256 }] = stored(gitlab);
  expect([up.data, down.data]).toMatchObject(Array(2).fill({ size: 256 * MIB, sha256 }));
  expect([up.frames.length, down.frames.length]).toEqual([256, 4096]);
  const peakKib = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${server.child.pid}/status`, 'utf8'))![1];
  expect(Number(peakKib) / 1024).toBeLessThan(150);
});
