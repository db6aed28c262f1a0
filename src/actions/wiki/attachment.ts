import { applyView, defineAction, fields, inProject, objectIn, text } from '../../core/action/index.js';
import { filenameParam, oneSource, sourceOf, sourceParams } from '../transfer/source.js';
import { sendForm } from '../transfer/upload.js';

const endpoint = {
  kind: 'write',
  route: 'POST /projects/:project_id/wikis/attachments',
  params: {
    ...inProject,
    filename: filenameParam,
    ...sourceParams,
    branch: text("Default: the wiki's default branch"),
  },
} as const;

const show = fields('file_name file_path branch link.url link.markdown');

export const uploadAttachment = defineAction({
  id: 'wiki.upload_attachment',
  description: "Upload a file to a project's wiki. Returns the Markdown that shows it on a page.",
  keywords: 'attach image diagram picture',
  rest: { route: endpoint.route, show },
  ...endpoint,
  exactlyOne: oneSource,
  async run(input, call) {
    const source = await sourceOf(call, input, { name: input.filename, nameParam: 'filename' });
    const reply = await sendForm(call, endpoint, input, { source, fields: { branch: input.branch } });
    return applyView(objectIn(reply), show, {}, call);
  },
});
