import { type Call, defineAction, GitLabError } from '../../core/action/index.js';
import { download as downloadFile, downloadParams } from '../transfer/download.js';
import { fileNameParam, inPackage, packageFilePath, type PackageVersion } from '../transfer/generic-package.js';
import { storedFiles } from './stored-files.js';

export const download = defineAction({
  id: 'package.download',
  kind: 'write',
  description: "Download one file of a generic package to the server's disk, and check its SHA-256.",
  keywords: 'fetch save binary registry',
  params: { ...inPackage, file_name: fileNameParam.required(), ...downloadParams },
  confirms: true,
  async run(input, call) {
    const saved = await downloadFile(call, input, {
      path: packageFilePath(input, input.file_name),
      checksums: () => listedChecksums(call, input, input.file_name),
    });
    if (!saved.verified) call.note('GitLab gave no SHA-256 for this file, so it is not verified.');
    return saved;
  },
});

/** A download from object storage carries no checksum. If the name was published twice, either file may be served. */
async function listedChecksums(call: Call, version: PackageVersion, name: string): Promise<string[]> {
  try {
    return (await storedFiles(call, version)).flatMap((file) => (file.name === name && file.sha256) || []);
  } catch (error) {
    if (!(error instanceof GitLabError)) throw error;
    call.note(`The package's checksums could not be read. ${error.message}`);
    return [];
  }
}
