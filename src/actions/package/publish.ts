import {
  ActionError,
  type Call,
  choice,
  defineAction,
  type InputOf,
  objectIn,
  path,
  pickFields,
  text,
} from '../../core/action/index.js';
import { fileNameParam, inPackage, type PublishedFile, publishFile, statusParam } from '../transfer/generic-package.js';
import { oneSource, sourceOf, sourceParams } from '../transfer/source.js';
import { withUploadFrames } from '../transfer/upload.js';

const fileParams = { ...inPackage, file_name: fileNameParam, ...sourceParams, ...statusParam };

async function publishOne(input: InputOf<typeof fileParams>, call: Call): Promise<PublishedFile> {
  const source = await sourceOf(call, input, { name: input.file_name, nameParam: 'file_name' });
  return publishFile(call, input, withUploadFrames(call, source));
}

export const publish = defineAction({
  id: 'package.publish',
  kind: 'write',
  description: "Publish one file to a project's generic package registry, and check its SHA-256.",
  keywords: 'upload binary artifact',
  params: { ...fileParams, select: choice(['package_file'], 'Always in effect') },
  exactlyOne: oneSource,
  run: (input, call) => publishOne(input, call),
});

export const publishAndLink = defineAction({
  id: 'package.publish_and_link',
  kind: 'write',
  description: 'Publish one file to the generic package registry, and link it as an asset of an existing release.',
  keywords: 'upload attach binary',
  uses: ['package.publish', 'release.link_create'],
  params: {
    ...fileParams,
    tag_name: text("The release's tag").required(),
    link_name: text('Default: file_name'),
    link_type: choice(['package', 'runbook', 'image', 'other'], 'Default: package'),
  },
  exactlyOne: oneSource,
  async run(input, call) {
    const links = path`/projects/${input.project_id}/releases/${input.tag_name}/assets/links`;
    const file = await publishOne(input, call);
    const json = { name: input.link_name ?? file.file_name, url: file.url, link_type: input.link_type ?? 'package' };
    try {
      const link = objectIn(await call.gitlab.request({ method: 'POST', path: links, json }));
      return { package: file, release_link: pickFields(link, ['id', 'name', 'url', 'link_type', 'direct_asset_url']) };
    } catch (error) {
      if (!(error instanceof ActionError)) throw error;
      throw new ActionError(
        error.kind,
        `${file.file_name} is published at ${file.url}, but linking it to the release ${input.tag_name} failed. ${error.message} Do not publish it again: add the link with release.link_create.`,
      );
    }
  },
});
