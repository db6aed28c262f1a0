// Compares the release that is wanted with what GitLab has, before anything is written.
import { ActionError, type Call, type InputOf, listed, path, quote, unlessMissing } from '../../core/action/index.js';
import { folderParams } from '../../actions/transfer/folder.js';
import { inPackage, packageFileUrl, type PackageVersion } from '../../actions/transfer/generic-package.js';
import { inRelease, type NewLink, newTagParams, releaseParams } from '../../actions/release/params.js';
import type { Tag } from '../../actions/entities/tag.js';
import type { Release, ReleaseLink } from '../../actions/entities/release.js';
import type { OpenFile } from '../packages/publish-files.js';
import type { Project } from '../../actions/entities/project.js';
import type { Commit } from '../../actions/entities/commit.js';
import { type StoredFile, storedFiles } from '../../actions/package/stored-files.js';
import type { Asset } from './assets.js';

export const publishParams = {
  ...inRelease,
  ...newTagParams,
  ...folderParams,
  ...releaseParams,
  package_name: inPackage.package_name.optional().described("Holds the files; default: the project's slug"),
  package_version: inPackage.package_version.optional().described('Default: tag_name'),
};

export type PublishInput = InputOf<typeof publishParams>;

export interface ReleasePlan {
  readonly version: PackageVersion;
  /** What is there already. */
  readonly tag?: Tag;
  readonly release?: Release;
  /** What is missing. */
  readonly uploads: OpenFile[];
  readonly links: NewLink[];
}

const MAX_NAMES_SHOWN = 10;

/** The package version that holds the release's files. */
export function versionFor(input: PublishInput, project: Project): PackageVersion {
  return {
    project_id: input.project_id,
    package_name: input.package_name ?? project.path ?? 'release',
    package_version: input.package_version ?? input.tag_name.replace(/[^\w.+-]/g, '-'),
  };
}

/** Refuses if something is there that differs from what is wanted. */
export async function planFor(
  call: Call,
  input: PublishInput,
  project: Project,
  assets: readonly Asset[],
): Promise<ReleasePlan> {
  const { project_id, tag_name } = input;
  const tagPath = path`/projects/${project_id}/repository/tags/${tag_name}`;
  const version = versionFor(input, project);
  const [tag, release, stored] = await Promise.all([
    unlessMissing(call.gitlab.get<Tag>(tagPath)),
    unlessMissing(call.gitlab.get<Release>(path`/projects/${project_id}/releases/${tag_name}`)),
    storedFiles(call, version),
  ]);
  await checkTag(call, input, tag);
  if (release) checkRelease(call, input, release);

  // New links name the project by number, which outlasts a move. An existing link by path counts as the same link.
  const urlsOf = (name: string): string[] =>
    [project.id ?? project_id, project.path_with_namespace ?? project_id].map((id) =>
      packageFileUrl(call, { ...version, project_id: String(id) }, name),
    );
  return {
    version,
    tag,
    release,
    uploads: missingFiles(call, version, assets, stored),
    links: missingLinks(assets, release?.assets?.links ?? [], urlsOf),
  };
}

function refuse(reason: string): never {
  throw new ActionError('refused', `Nothing was changed: ${reason}`);
}

async function checkTag(call: Call, { project_id, tag_name, ref }: PublishInput, tag?: Tag): Promise<void> {
  if (!tag && ref === undefined) refuse(`there is no tag ${quote(tag_name)}. Give ref, the branch or commit to tag.`);
  if (!tag || ref === undefined) return;
  const tagged = tag.commit?.id;
  const refPath = path`/projects/${project_id}/repository/commits/${ref}`;
  const wanted = (await unlessMissing(call.gitlab.get<Commit>(refPath)))?.id;
  if (wanted && wanted === tagged) return;
  refuse(
    `the tag ${quote(tag_name)} is on commit ${tagged}, but ref ${quote(ref)} ${wanted ? `is at ${wanted}` : 'does not exist'}. To release the tag where it is, leave out ref; otherwise choose another tag_name.`,
  );
}

function checkRelease(call: Call, input: PublishInput, release: Release): void {
  for (const field of ['name', 'description'] as const) {
    const wanted = input[field]?.trim();
    if (wanted && wanted !== release[field]?.trim()) {
      refuse(
        `the release ${quote(input.tag_name)} exists with another ${field}. To add the files to it, leave out ${field}; release.update changes it.`,
      );
    }
  }
  if (input.milestones ?? input.released_at)
    call.note('The release was there already, so its milestones and date were left as they are.');
}

function missingFiles(call: Call, version: PackageVersion, assets: readonly Asset[], stored: StoredFile[]): OpenFile[] {
  const where = `the package ${version.package_name} ${version.package_version}`;
  const wanted = new Map(assets.map(({ source, sha256 }) => [source.name, sha256]));
  const different = stored.filter(({ name, sha256 }) => wanted.has(name) && wanted.get(name) !== sha256);
  if (different.length > 0) {
    const names = different.map(({ name, id }) => `${name} (package_file_id ${id})`);
    refuse(
      `${where} already holds other content under ${listed(names, MAX_NAMES_SHOWN)}. Release a new version, or delete those with package.file_delete and call again.`,
    );
  }
  const present = new Set(stored.map(({ name }) => name));
  const others = [...present].filter((name) => !wanted.has(name));
  if (others.length > 0)
    call.note(`Also in ${where}, but not in the folder and so not linked: ${listed(others, MAX_NAMES_SHOWN)}.`);
  return assets.map(({ source }) => source).filter(({ name }) => !present.has(name));
}

function missingLinks(
  assets: readonly Asset[],
  existing: ReleaseLink[],
  urlsOf: (name: string) => string[],
): NewLink[] {
  const linkedUrls = new Set(existing.map(({ url }) => url));
  const takenNames = new Set(existing.map(({ name }) => name));
  const missing = assets
    .map(({ source }) => source.name)
    .filter((name) => !urlsOf(name).some((url) => linkedUrls.has(url)));
  const taken = missing.filter((name) => takenNames.has(name));
  if (taken.length > 0) {
    refuse(
      `the release already links ${listed(taken, MAX_NAMES_SHOWN)} to another URL. Remove those with release.link_delete, or give the package_name and package_version that they point to.`,
    );
  }
  return missing.map((name) => ({ name, url: urlsOf(name)[0] as string, link_type: 'package' }));
}
