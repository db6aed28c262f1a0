import { choice, inProject, type InputOf, list, text } from '../../core/action/index.js';
import { time } from '../params/time.js';

export const inRelease = { ...inProject, tag_name: text("The release's tag").required() };

export const releaseParams = {
  name: text(),
  description: text('Release notes, in Markdown'),
  milestones: list(text(), 'Titles'),
  released_at: time('ISO 8601'),
};

export const newTagParams = {
  ref: text('Branch or commit to tag, if the tag does not exist yet'),
  tag_message: text(),
};

export const linkFields = {
  name: text(),
  url: text(),
  link_type: choice(['other', 'runbook', 'image', 'package']),
  direct_asset_path: text('Such as /bin/app; gives it a permanent URL under the release'),
};

export const newLink = { ...linkFields, name: linkFields.name.required(), url: linkFields.url.required() };

export type NewLink = InputOf<typeof newLink>;
