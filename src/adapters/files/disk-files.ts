import { Files } from '../../core/ports/files.js';

export interface DiskFilesOptions {
  readonly transport: 'stdio' | 'http';
  readonly allowedUploadDirs: readonly string[];
  readonly allowedDownloadDirs: readonly string[];
  readonly allowedImportDirs: readonly string[];
}

export class DiskFiles extends Files {
  constructor(readonly options: DiskFilesOptions) {
    super();
  }
}
