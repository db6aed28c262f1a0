// It reads what GitLab has before it writes, so a second call finishes what the first began.
import {
  ActionError,
  type ByteSeries,
  type Call,
  defineAction,
  path,
  type StepFunctions,
} from '../../core/action/index.js';
import { folderOf, skippedResult } from '../../actions/transfer/folder.js';
import { takePublishingTurn } from '../take-turn.js';
import { closeSeries, expectPackageFileNames, filesIn, sendFiles, totalSize } from '../packages/publish-files.js';
import { uploadSeries } from '../../actions/transfer/upload.js';
import { createLink } from '../../actions/release/links.js';
import { createTag } from '../../actions/tag/index.js';
import { publishFile } from '../../actions/package/publish.js';
import { createRelease } from '../../actions/release/releases.js';
import type { Project } from '../../actions/entities/project.js';
import type { Tag } from '../../actions/entities/tag.js';
import type { Release } from '../../actions/entities/release.js';
import { assetsOf, CHECKSUMS_FILE, takesLongToHash } from './assets.js';
import { planFor, type PublishInput, publishParams, type ReleasePlan, versionFor } from './plan.js';
import { addLinks } from './add-links.js';

const MAX_FILES_SHOWN = 25;

const STEPS = { createTag: { action: createTag, onlyWith: 'ref' }, publishFile, createRelease, createLink } as const;

const publish = defineAction({
  id: 'release.publish',
  kind: 'write',
  description:
    'Release a local folder in one call: tag, upload its files with SHA256SUMS, and create the release that links them. After a failure, call it again to finish.',
  keywords: 'ship cut version binaries assets dist checksums',
  uses: ['package.publish_directory'],
  steps: STEPS,
  params: publishParams,
  confirms: true,
  async run(input, call, steps) {
    const folder = await folderOf(call, input);
    expectPackageFileNames(folder.files);
    const project = await call.gitlab.get<Project>(path`/projects/${input.project_id}`);
    const { waited } = await takePublishingTurn(call, {
      ...versionFor(input, project),
      project_id: String(project.id ?? input.project_id),
      tag_name: input.tag_name,
    });
    const assets = await assetsOf(call, filesIn(folder, input));
    const plan = await planFor(call, input, project, assets);

    const series = uploadSeries(call, totalSize(plan.uploads));
    const { tag, release } = await carryOut(call, steps, input, plan, series);
    const hasSentFrames = waited || takesLongToHash(folder.files);
    closeSeries(call, series, assets.length, hasSentFrames && totalSize(plan.uploads) === 0);

    if (assets.length > MAX_FILES_SHOWN)
      call.note(`The first ${MAX_FILES_SHOWN} files are shown. release.link_list has them all.`);
    return {
      tag_name: input.tag_name,
      commit_id: tag.commit?.id,
      web_url: release._links?.self,
      package_name: plan.version.package_name,
      package_version: plan.version.package_version,
      total_files: assets.length,
      total_bytes: totalSize(assets.map(({ source }) => source)),
      this_call: {
        created_tag: !plan.tag,
        uploaded_files: plan.uploads.length,
        added_links: plan.links.length,
        created_release: !plan.release,
      },
      files: assets
        .slice(0, MAX_FILES_SHOWN)
        .map(({ source, sha256 }) => ({ file_name: source.name, size: source.size, sha256 })),
      ...skippedResult(folder),
    };
  },
});

export default [publish];

async function carryOut(
  call: Call,
  steps: StepFunctions<typeof STEPS>,
  input: PublishInput,
  plan: ReleasePlan,
  series: ByteSeries,
): Promise<{ tag: Tag; release: Release }> {
  const { project_id, tag_name, ref, tag_message, name, description, milestones, released_at } = input;
  let { tag } = plan;
  let uploaded = 0;
  const upload: typeof steps.publishFile = async (params, options) => {
    const file = await steps.publishFile(params, options);
    uploaded++;
    return file;
  };

  try {
    // The plan has refused a call with neither a tag nor a ref.
    tag ??= await steps.createTag({ project_id, tag_name, ref: ref!, message: tag_message });

    // The checksums go last, so that they never list a file that is not there.
    for (const isChecksums of [false, true]) {
      const files = plan.uploads.filter((file) => (file.name === CHECKSUMS_FILE) === isChecksums);
      await sendFiles(call, upload, plan.version, files, series);
    }

    if (plan.release) {
      await addLinks(call, steps.createLink, input, plan.links);
      return { tag, release: plan.release };
    }
    // With its links in one request, so that nobody sees the release without its files.
    const details = { name, description, milestones, released_at, links: plan.links };
    const release = await steps.createRelease({ project_id, tag_name, ...details });
    if (!release.name) call.note('GitLab took the release, but did not return it. release.get shows it.');
    return { tag, release };
  } catch (error) {
    if (!(error instanceof ActionError)) throw error;
    const advice = 'It is safe to call release.publish again with the same parameters: it does only what is missing.';
    const inPlace = [
      tag && 'the tag',
      uploaded > 0 && `${uploaded} of the ${plan.uploads.length} files to upload`,
      plan.release && 'the release',
    ];
    const stands = `Known to be in place: ${inPlace.filter(Boolean).join(', ') || 'nothing'}.`;
    throw new ActionError(
      error.kind,
      `The release ${tag_name} is not complete. ${advice}\n${error.message}\n${stands}`,
    );
  }
}
