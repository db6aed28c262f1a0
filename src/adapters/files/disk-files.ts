import type { Stats } from 'node:fs';
import { stat } from 'node:fs/promises';
import { basename, sep } from 'node:path';
import { settingsFiles, type SettingsPaths } from '../../config/settings-files.js';
import { ActionError } from '../../core/common/errors.js';
import {
  Files,
  type Folder,
  type FolderRules,
  type LocalPath,
  type Source,
  type Target,
} from '../../core/ports/files.js';
import { absolutePath, AllowedFolders } from './allowed-folders.js';
import { codeOf, diskError, orReadError, quotePath } from './disk-error.js';
import { DiskSource } from './disk-source.js';
import { DiskTarget } from './disk-target.js';
import { walkFolder } from './folder-walk.js';

export interface DiskFilesOptions extends SettingsPaths {
  readonly transport: 'stdio' | 'http';
  readonly allowedUploadDirs: readonly string[];
  readonly allowedDownloadDirs: readonly string[];
  readonly allowedImportDirs: readonly string[];
}

export class DiskFiles extends Files {
  private readonly allowed: Record<'upload' | 'download' | 'import', AllowedFolders>;

  constructor(options: DiskFilesOptions) {
    super();
    const folders = (listed: readonly string[], variable: string): AllowedFolders =>
      new AllowedFolders(options.transport, listed, variable, settingsFiles(options));
    this.allowed = {
      upload: folders(options.allowedUploadDirs, 'GITLAB_MCP_ALLOWED_UPLOAD_DIRS'),
      download: folders(options.allowedDownloadDirs, 'GITLAB_MCP_ALLOWED_DOWNLOAD_DIRS'),
      import: folders(options.allowedImportDirs, 'GITLAB_MCP_ALLOWED_IMPORT_DIRS'),
    };
  }

  async source(given: LocalPath, use: 'upload' | 'import'): Promise<Source> {
    const path = await this.allowed[use].admit(given);
    const stats = await orReadError(given.path, stat(path));
    expectFile(given, stats);
    return new DiskSource(basename(absolutePath(given)), path, stats);
  }

  async folder(given: LocalPath, rules: FolderRules): Promise<Folder> {
    const path = await this.allowed.upload.admit(given);
    if (!(await orReadError(given.path, stat(path))).isDirectory()) throw wrongKind(given, 'is not a folder. Name one');
    return walkFolder(path, rules, this.allowed.upload);
  }

  async target(given: LocalPath): Promise<Target> {
    const path = await this.allowed.download.admit(given);
    if (given.path.endsWith('/') || given.path.endsWith(sep)) throw wrongKind(given, IS_FOLDER);
    const stats = await stat(path).catch((error: unknown) => {
      if (codeOf(error) !== 'ENOENT') throw diskError('write', given.path, error);
      return undefined;
    });
    if (stats) expectFile(given, stats);
    return new DiskTarget(path, stats);
  }
}

const IS_FOLDER = "is a folder. Add the file's name";

function expectFile(given: LocalPath, stats: Stats): void {
  if (stats.isDirectory()) throw wrongKind(given, IS_FOLDER);
  if (!stats.isFile()) throw wrongKind(given, 'is a pipe, socket or device. Name a regular file');
}

function wrongKind({ param, path }: LocalPath, problem: string): ActionError {
  return new ActionError('input', `${param} ${quotePath(path)} ${problem}.`);
}
