import { ActionError, type Call, objectIn, pickFields, type Source } from '../../core/action/index.js';
import { packageFilePath, packageFileUrl, type PackageVersion } from '../transfer/generic-package.js';
import { rawUpload, unconfirmedUpload } from '../transfer/upload.js';
import type { PackageFile } from '../entities/package.js';
import { sha256In } from './stored-files.js';

export interface PublishedFile {
  readonly package_id?: number;
  readonly package_file_id?: number;
  readonly file_name: string;
  readonly size: number;
  readonly sha256: string;
  readonly url: string;
}

/** Uploads one file, and checks that GitLab stored what was sent. It reports no progress: wrap the source for that. */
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
