import { defineAction, inProject, objectIn, pickFields, text } from '../../core/action/index.js';
import { filenameParam, sourceOf, sourceParams } from '../transfer/source.js';
import { sendForm, unconfirmedUpload } from '../transfer/upload.js';
import type { UploadedFile } from '../entities/upload.js';

const endpoint = {
  kind: 'write',
  route: 'POST /projects/:project_id/uploads',
  params: {
    ...inProject,
    filename: filenameParam,
    ...sourceParams,
    content: text('Text, in place of file_path').notSent(),
  },
} as const;

export const upload = defineAction({
  id: 'project.upload',
  description: 'Upload a file to a project, to attach it to an issue, merge request or comment. Returns its Markdown.',
  keywords: 'attachment image screenshot',
  rest: { route: endpoint.route },
  ...endpoint,
  exactlyOne: [[...Object.keys(sourceParams), 'content']],
  async run(input, call) {
    const { content, filename } = input;
    const asText = content !== undefined && { content_base64: Buffer.from(content).toString('base64') };
    const source = await sourceOf(call, asText || input, {
      name: filename ?? (asText ? 'attachment.txt' : undefined),
      nameParam: 'filename',
    });
    const stored = objectIn<UploadedFile>(await sendForm(call, endpoint, input, { source }));
    if (!stored.url && !stored.markdown) throw unconfirmedUpload();
    call.suggest('Put the markdown in a description or comment of this project; until then the file shows nowhere.');
    const fullPath = stored.full_path;
    return {
      ...pickFields(stored, ['id', 'alt', 'url', 'full_path', 'markdown']),
      ...(fullPath && { full_url: fullUrl(call.settings.gitlabUrl, fullPath) }),
    };
  },
});

/** An instance under a sub-path may give `full_path` with that prefix or without. */
function fullUrl(gitlabUrl: string, fullPath: string): string {
  const { origin, pathname } = new URL(gitlabUrl);
  return (fullPath.startsWith(`${pathname}/`) ? origin : gitlabUrl) + fullPath;
}
