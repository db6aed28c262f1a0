import { createHash, randomBytes } from 'node:crypto';
import { mkdirSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { useTempFolder } from '../support/temp-folder.js';

export const KIB = 1024;
export const MIB = 1024 * KIB;
export const PACKAGE = { project_id: 1, package_name: 'app', package_version: '1.0.0' };
export const PACKAGE_FILE = '/projects/1/packages/generic/app/1.0.0/*';

export const sha256 = (content) => createHash('sha256').update(content).digest('hex');

/** The files of the test package, as the stand-in holds them. */
export const stored = (gitlab) =>
  gitlab.state.projects[0].packages.filter(({ name }) => name === 'app').flatMap(({ files }) => files);

/** `inside` is empty before each test. A server with `env` takes it for the temporary folder, and so may use it. */
export function useDisk() {
  const root = useTempFolder('files');
  const inside = join(root, 'my work');
  const outside = join(root, 'my work too');
  beforeEach(() => {
    for (const folder of [inside, outside]) {
      rmSync(folder, { recursive: true, force: true });
      mkdirSync(folder);
    }
  });

  const at = (name) => join(inside, name);
  const write = (name, content: Buffer | string = randomBytes(10)) => {
    mkdirSync(dirname(at(name)), { recursive: true });
    writeFileSync(at(name), content);
    return at(name);
  };
  /** More than the connection's buffers can hold, and free to make. */
  const large = (name) => {
    truncateSync(write(name), 128 * MIB);
    return at(name);
  };
  return { root, inside, outside, at, write, large, env: { TMPDIR: inside, TEMP: inside } };
}

export function failure(outcome) {
  expect(outcome).toMatchObject({ isError: true, data: undefined });
  return outcome.text;
}
