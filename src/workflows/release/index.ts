// Each step first reads what is there, so a second call finishes what the first began.
import {
  ActionError,
  type ApiPath,
  type ByteSeries,
  type Call,
  defineAction,
  type JsonObject,
  objectIn,
  path,
  textAt,
} from '../../core/action/index.js';
import { folderOf, skippedResult } from '../../actions/transfer/folder.js';
import { expectPackageFileNames, sendFiles, totalSize } from '../packages/publish-files.js';
import { uploadSeries } from '../../actions/transfer/upload.js';
import { addLinks } from '../../actions/release/links.js';
import { assetsOf, CHECKSUMS_FILE, takesLongToHash } from './assets.js';
import { type ReleasePlan, planFor, type PublishInput, publishParams } from './plan.js';

const MAX_FILES_SHOWN = 25;

const publish = defineAction({
  id: 'release.publish',
  kind: 'write',
  description:
    'Release a local folder in one call: tag, upload its files with SHA256SUMS, and create the release that links them. After a failure, call it again to finish.',
  keywords: 'ship cut version binaries assets dist checksums',
  uses: ['package.publish_directory', 'release.create', 'release.link_create'],
  usesWith: { ref: 'tag.create' },
  params: publishParams,
  async run(input, call) {
    const folder = await folderOf(call, input);
    expectPackageFileNames(folder.files);
    const assets = await assetsOf(call, folder.files);
    const plan = await planFor(call, input, assets);

    const series = uploadSeries(call, totalSize(plan.uploads));
    const { tag, release } = await carryOut(call, input, plan, series).catch((error: unknown) => {
      if (!(error instanceof ActionError)) throw error;
      const advice = 'It is safe to call release.publish again with the same parameters: it does only what is missing.';
      throw new ActionError(error.kind, `The release ${input.tag_name} is not complete. ${advice}\n${error.message}`);
    });
    const message = `Published ${assets.length} of ${assets.length} files`;
    // With nothing to send the series would close at 0, below the frames of the hashing.
    if (totalSize(plan.uploads) === 0 && takesLongToHash(folder.files))
      call.progress.report({ progress: 1, total: 1, message });
    else series.close(message);

    if (assets.length > MAX_FILES_SHOWN)
      call.note(`The first ${MAX_FILES_SHOWN} files are shown. release.link_list has them all.`);
    return {
      tag_name: input.tag_name,
      commit_id: textAt(tag, 'commit.id'),
      web_url: textAt(release, '_links.self'),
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
  input: PublishInput,
  plan: ReleasePlan,
  series: ByteSeries,
): Promise<{ tag: JsonObject; release: JsonObject }> {
  const { project_id, tag_name, ref, tag_message, name, description, milestones, released_at } = input;
  const post = async (to: ApiPath, json: JsonObject): Promise<JsonObject> =>
    objectIn(await call.gitlab.request({ method: 'POST', path: to, json }));

  const tag =
    plan.tag ?? (await post(path`/projects/${project_id}/repository/tags`, { tag_name, ref, message: tag_message }));

  // The checksums go last, so that they never vouch for a file that is not there.
  for (const isChecksums of [false, true]) {
    const sources = plan.uploads.filter((source) => (source.name === CHECKSUMS_FILE) === isChecksums);
    await sendFiles(call, plan.version, sources, series);
  }

  if (plan.release) {
    await addLinks(call, input, plan.links);
    return { tag, release: plan.release };
  }
  // One request, so that nobody sees the release without its files.
  const json = { tag_name, name, description, milestones, released_at, assets: { links: plan.links } };
  return { tag, release: await post(path`/projects/${project_id}/releases`, json) };
}
