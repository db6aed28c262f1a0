import { ActionError, choice, defineAction, fillPath, pickFields, text } from '../../core/action/index.js';
import { packageFileParams, publishFile } from '../../actions/package/publish.js';
import { createLink } from '../../actions/release/links.js';
import { oneSource, sourceOf } from '../../actions/transfer/source.js';
import { addLink } from '../release/add-links.js';
import { takePublishingTurn } from '../take-turn.js';
import { alreadyPublished } from './already-published.js';

const publishAndLink = defineAction({
  id: 'package.publish_and_link',
  kind: 'write',
  description: 'Publish one file to the generic package registry, and link it as an asset of an existing release.',
  keywords: 'upload attach binary',
  steps: { publishFile, createLink },
  params: {
    ...packageFileParams,
    tag_name: text("The release's tag").required(),
    link_name: text('Default: file_name'),
    link_type: choice(['package', 'runbook', 'image', 'other'], 'Default: package'),
  },
  exactlyOne: oneSource,
  async run({ tag_name, link_name, link_type = 'package', ...input }, call, steps) {
    // Throws for a name that cannot go in a route, before the file is published.
    fillPath(':tag_name', { tag_name });
    const source = await sourceOf(call, input, { name: input.file_name, nameParam: 'file_name' });
    await takePublishingTurn(call, { ...input, tag_name });
    const file = (await alreadyPublished(call, input, [source])).get(source.name) ?? (await steps.publishFile(input));
    try {
      const name = link_name ?? file.file_name;
      const link = await addLink(call, steps.createLink, { ...input, tag_name }, { name, url: file.url, link_type });
      return { package: file, release_link: pickFields(link, ['id', 'name', 'url', 'link_type', 'direct_asset_url']) };
    } catch (error) {
      if (!(error instanceof ActionError)) throw error;
      throw new ActionError(
        error.kind,
        `${file.file_name} is published at ${file.url}, but linking it to the release ${tag_name} failed. ${error.message} Do not publish it again: add the link with release.link_create.`,
      );
    }
  },
});

export default [publishAndLink];
