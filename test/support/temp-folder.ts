import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const newFolder = (name: string) => realpathSync(mkdtempSync(join(tmpdir(), `${name}-`)));
const remove = (folder: string) => rmSync(folder, { recursive: true, force: true });

/** One empty folder for the enclosing block. */
export function useTempFolder(name: string) {
  const folder = newFolder(name);
  afterAll(() => remove(folder));
  return folder;
}

/** A new empty folder for each test. */
export function useFolderPerTest(name: string) {
  const folder = { path: '' };
  beforeEach(() => void (folder.path = newFolder(name)));
  afterEach(() => remove(folder.path));
  return folder;
}
