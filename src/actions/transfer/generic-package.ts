// One version of a generic package: its names, its files, and publishing one of them.
import {
  ActionError,
  type ApiPath,
  type Call,
  choice,
  decodedOnce,
  inProject,
  type InputOf,
  objectIn,
  path,
  pickFields,
  quote,
  type Source,
  text,
} from '../../core/action/index.js';
import type { Package, PackageFile } from '../entities/package.js';
import { rawUpload, unconfirmedUpload } from './upload.js';

export const inPackage = {
  ...inProject,
  package_name: text()
    .matching(/^[\w.+-]+$/, 'hold only letters, digits and . _ - +')
    .required(),
  package_version: text()
    .matching(/^(?!.*\.\.)[\w.+-]+$/, 'hold only letters, digits and . _ - +, without ".."')
    .required(),
};

export const statusParam = { status: choice(['default', 'hidden'], "hidden keeps it out of GitLab's lists") };

export const fileNameParam = text('Name in the package; may hold folders').reading(decodedOnce);

export type PackageVersion = InputOf<typeof inPackage & typeof statusParam>;

export interface PublishedFile {
  readonly package_id?: number;
  readonly package_file_id?: number;
  readonly file_name: string;
  readonly size: number;
  readonly sha256: string;
  readonly url: string;
}

export interface StoredFile {
  readonly id?: number;
  readonly name: string;
  readonly sha256?: string;
}

export const FILE_NAME_RULE =
  'GitLab takes only letters, digits and . _ - + ~ @ (no ~ or @ first or last), with / between folders';

export function isPackageFileName(name: string): boolean {
  return /^(?![~@])[\w.+~@/-]+(?<![~@])$/.test(name) && name.split('/').every((part) => !/^\.{0,2}$/.test(part));
}

export function packageFilePath({ project_id, package_name, package_version }: PackageVersion, name: string): ApiPath {
  if (!isPackageFileName(name)) {
    throw new ActionError('input', `file_name ${quote(name)} is not usable: ${FILE_NAME_RULE}. Give another.`);
  }
  return path`/projects/${project_id}/packages/generic/${package_name}/${package_version}/${name.split('/')}`;
}

/** Where the API serves the file. This is what a release links to. */
export function packageFileUrl({ settings }: Call, version: PackageVersion, name: string): string {
  return `${settings.gitlabUrl}/api/v4${packageFilePath(version, name)}`;
}

/** One PUT, and a comparison of what GitLab stored with what was sent. Frames come from the source, if it has any. */
export async function storeFile(call: Call, version: PackageVersion, source: Source): Promise<PublishedFile> {
  const { name, size } = source;
  const upload = rawUpload(source);
  const query = { select: 'package_file', status: version.status };
  const reply = await call.gitlab.request({
    method: 'PUT',
    reads: false,
    path: packageFilePath(version, name),
    query,
    upload,
  });
  const stored = objectIn<Partial<PackageFile>>(reply);
  // A GitLab that ignores `select` answers 201 with only a message.
  if (stored.id === undefined && reply.status !== 201) throw unconfirmedUpload();

  const sha256 = upload.sha256();
  const { id } = stored;
  const storedSha256 = sha256In(stored);
  const storedSize = stored.size ?? size;
  if ((storedSha256 ?? sha256) !== sha256 || storedSize !== size) {
    throw new ActionError(
      'failed',
      `Checksum mismatch: ${size} bytes with SHA-256 ${sha256} were sent, but GitLab stored ${storedSize} with ${storedSha256 ?? 'none'}. Delete the damaged file (package.file_delete, package_id ${stored.package_id}, package_file_id ${id}) and publish it again.`,
    );
  }
  if (!storedSha256) call.note('GitLab gave no SHA-256 to compare with; sha256 is that of the bytes sent.');
  return {
    ...(id !== undefined && { package_file_id: id }),
    file_name: name,
    size,
    sha256,
    url: packageFileUrl(call, version, name),
    ...pickFields<object>(stored, ['package_id', 'file_md5', 'file_sha1', 'file_store', 'created_at', 'updated_at']),
  };
}

/** The files that the version holds, oldest first; a name that was published again is there again. */
export async function storedFiles(call: Call, version: PackageVersion): Promise<StoredFile[]> {
  const files: StoredFile[] = [];
  const id = await packageIdOf(call, version);
  if (id === undefined) return files;
  for await (const row of call.gitlab.all<PackageFile>(
    path`/projects/${version.project_id}/packages/${id}/package_files`,
  )) {
    files.push({ id: row.id, name: decodedOnce(row.file_name ?? ''), sha256: sha256In(row) });
  }
  return files;
}

async function packageIdOf(call: Call, version: PackageVersion): Promise<number | undefined> {
  const { project_id, package_name, package_version } = version;
  // Hidden packages are listed only when asked for, and the name filter is fuzzy.
  for (const status of [undefined, 'hidden']) {
    const query = { package_type: 'generic', package_name, package_version, status };
    for await (const row of call.gitlab.all<Package>(path`/projects/${project_id}/packages`, query)) {
      if (row.name === package_name && row.version === package_version) return row.id;
    }
  }
  return undefined;
}

function sha256In(file: Partial<PackageFile>): string | undefined {
  return file.file_sha256?.toLowerCase() || undefined;
}
