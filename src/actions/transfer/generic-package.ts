// One version of a generic package: its parameters, and the names and addresses of its files.
import {
  ActionError,
  type ApiPath,
  type Call,
  choice,
  decodedOnce,
  inProject,
  type InputOf,
  path,
  quote,
  text,
} from '../../core/action/index.js';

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
