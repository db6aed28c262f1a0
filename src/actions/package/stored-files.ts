// What one version of a generic package holds.
import { type Call, decodedOnce, findRow, path } from '../../core/action/index.js';
import type { PackageVersion } from '../transfer/generic-package.js';
import type { Package, PackageFile } from '../entities/package.js';

export interface StoredFile {
  readonly id?: number;
  readonly package_id: number;
  readonly name: string;
  readonly sha256?: string;
}

/** The files that the version holds, oldest first. A name that was published twice is listed twice. */
export async function storedFiles(
  call: Call,
  version: PackageVersion,
  statuses: (string | undefined)[] = [undefined, 'hidden'],
): Promise<StoredFile[]> {
  const files: StoredFile[] = [];
  const id = await packageIdOf(call, version, statuses);
  if (id === undefined) return files;
  for await (const row of call.gitlab.all<PackageFile>(
    path`/projects/${version.project_id}/packages/${id}/package_files`,
  )) {
    files.push({ id: row.id, package_id: id, name: decodedOnce(row.file_name ?? ''), sha256: sha256In(row) });
  }
  return files;
}

async function packageIdOf(
  call: Call,
  version: PackageVersion,
  statuses: (string | undefined)[],
): Promise<number | undefined> {
  const { project_id, package_name, package_version } = version;
  // Hidden packages are listed only when asked for, and the name filter is fuzzy.
  const idWith = async (status?: string): Promise<number | undefined> => {
    const query = { package_type: 'generic', package_name, package_version, status };
    const rows = call.gitlab.all<Package>(path`/projects/${project_id}/packages`, query);
    return (await findRow(rows, (row) => row.name === package_name && row.version === package_version))?.id;
  };
  return (await Promise.all(statuses.map(idWith))).find((id) => id !== undefined);
}

export function sha256In(file: Partial<PackageFile>): string | undefined {
  return file.file_sha256?.toLowerCase() || undefined;
}
