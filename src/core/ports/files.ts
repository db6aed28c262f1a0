/** Content of a known size, from the disk or from memory. */
export interface Source {
  /** A file's name; in a folder, its path from there with `/` between the parts. */
  readonly name: string;
  readonly size: number;
  /**
   * Gives exactly `size` bytes, or throws before the last of them if the file has changed. A chunk's memory is reused
   * once the next is asked for. Empty content is one empty chunk. May be called again.
   */
  read(): AsyncIterable<Uint8Array>;
}

/** A path as the caller gave it. */
export interface LocalPath {
  readonly path: string;
  /** The parameter that it came in, for messages. */
  readonly param: string;
}

export interface FolderRules {
  readonly recursive?: boolean;
  readonly includeHidden?: boolean;
  readonly followLinks?: boolean;
}

export interface Skipped {
  readonly name: string;
  readonly reason: 'folder' | 'hidden' | 'settings' | 'link' | 'not a regular file' | 'no match';
}

/** Both lists are in name order. */
export interface Folder {
  readonly files: Source[];
  readonly skipped: Skipped[];
}

/** Where a download may go. Nothing is written until `save`. */
export interface Target {
  readonly path: string;
  /** The file that is there now. */
  readonly existing?: Source;
  /** `overwrite` replaces `existing`, and nothing else. The file appears whole once `chunks` ends. If that throws, or the disk fails, the path stays as it was. */
  save(chunks: AsyncIterable<Uint8Array>, options: { overwrite: boolean }): Promise<void>;
}

/**
 * The local disk, confined to the folders that the operator allows, less what is hidden in them and the server's own
 * settings. Failures are `ActionError`s.
 */
export abstract class Files {
  abstract source(given: LocalPath, use: 'upload' | 'import'): Promise<Source>;
  abstract folder(given: LocalPath, rules: FolderRules): Promise<Folder>;
  abstract target(given: LocalPath): Promise<Target>;
}
