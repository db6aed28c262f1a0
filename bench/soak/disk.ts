// A disk that is really full, and files that change while they are read.
import { spawnSync } from 'node:child_process';
import { appendFileSync, mkdirSync, readFileSync, renameSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from './client.js';
import { filesIn } from './leftovers.js';
import { PACKAGE, sha256, STORED, storePackageFile } from './long-actions.js';
import { KiB, MiB, type Run } from './run.js';
import { type Rig, withRig } from './server.js';
import { wireTo } from './wire.js';

/** More than a loopback connection buffers, so that the server is still reading when the file changes. */
const ORIGINAL = Buffer.alloc(24 * MiB, 'original');

const CHANGES: Record<string, (file: string) => void> = {
  grows: (file) => appendFileSync(file, 'more'),
  shrinks: (file) => truncateSync(file, MiB),
  'is rewritten': (file) => writeFileSync(file, Buffer.alloc(ORIGINAL.length, 'changed'), { flag: 'r+' }),
  'is replaced': (file) => (writeFileSync(`${file}.new`, 'new'), renameSync(`${file}.new`, file)),
  'is deleted': (file) => rmSync(file),
};

export async function disk(run: Run): Promise<void> {
  await withRig(run, { transport: 'stdio' }, async (rig) => {
    const client = await Client.connect(wireTo(rig), rig.gitlab.token);
    await changeFiles(run, rig, client);
    const small = join(rig.folder, 'small');
    mkdirSync(small);
    if (spawnSync('mount', ['-t', 'tmpfs', '-o', 'size=1m', 'tmpfs', small]).status !== 0)
      return run.say('a tmpfs cannot be mounted here, so only a file size limit stands for a full disk');
    const unmount = (): void => void spawnSync('umount', ['-l', small]);
    process.prependListener('exit', unmount);
    await fill(run, rig, client, small, 'a 1 MiB tmpfs').finally(unmount);
    process.off('exit', unmount);
  });
  await withRig(run, { transport: 'stdio', fileSizeLimit: 1024 }, async (rig) => {
    mkdirSync(join(rig.folder, 'small'));
    await fill(
      run,
      rig,
      await Client.connect(wireTo(rig), rig.gitlab.token),
      join(rig.folder, 'small'),
      'a file size limit',
    );
  });
}

async function fill(run: Run, { gitlab, folder }: Rig, client: Client, small: string, label: string): Promise<void> {
  const problems: string[] = [];
  const output_path = join(small, 'kept');
  writeFileSync(output_path, 'the old file');
  // The second size fails in the very last write, and the last one fits.
  for (const size of [8 * MiB, MiB + 1, 100 * KiB]) {
    const content = ORIGINAL.subarray(0, size);
    gitlab.reset();
    writeFileSync(join(folder, 'source'), content);
    storePackageFile(gitlab.state, join(folder, 'source'), content);
    const { isError, text } = await client.call('package.download', { ...STORED, output_path, overwrite: true });
    const fits = size < MiB;
    if (fits ? isError : !isError || !/is full|that large/.test(text)) problems.push(`${size} bytes: ${text}`);
    if (!readFileSync(output_path).equals(fits ? content : Buffer.from('the old file')))
      problems.push('a damaged file');
    problems.push(...filesIn(small).filter((file) => file !== output_path));
  }
  run.none(`${label}: unclear errors, damaged or partial files`, problems);
}

async function changeFiles(run: Run, { gitlab, folder }: Rig, client: Client): Promise<void> {
  const directory_path = join(folder, 'changing');
  const file_path = join(directory_path, 'big.bin');
  mkdirSync(directory_path);
  const uploads = Object.entries({
    'project.upload': { project_id: 1, file_path },
    'package.publish': { ...PACKAGE, file_path },
    'package.publish_directory': { ...PACKAGE, directory_path },
    'release.publish': { project_id: 1, tag_name: 'v1.1.0', directory_path },
  });
  const problems: string[] = [];
  for (const [action, params] of uploads) {
    for (const [how, change] of Object.entries(CHANGES)) {
      gitlab.reset();
      writeFileSync(file_path, ORIGINAL);
      const upload = gitlab.hold('*', /uploads$|big\.bin$/, { afterBytes: MiB });
      void upload.arrived.then(() => (change(file_path), upload.release()));
      const { isError, text } = await client.call(action, params);
      const { uploads, packages } = gitlab.state.projects[0]!;
      const stored = [...uploads, ...packages.flatMap(({ files }) => files)].filter((f) => f.filename === 'big.bin');
      const isRight = isError
        ? stored.length === 0 && text.includes('changed')
        : stored.map((file) => file.sha256).join() === sha256(ORIGINAL);
      if (!isRight) problems.push(`${action}, a file that ${how}: ${stored.length} stored. ${text}`);
    }
  }
  run.none(`of ${uploads.length * Object.keys(CHANGES).length} changing files, stored wrong or unexplained`, problems);
}
