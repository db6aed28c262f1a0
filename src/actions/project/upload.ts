import { defineAction, inProject, objectIn, path, pickFields, text, textAt } from '../../core/action/index.js';
import { oneSource, sourceOf, sourceParams } from '../transfer/source.js';
import { multipartUpload, unconfirmedUpload, withUploadFrames } from '../transfer/upload.js';

export const upload = defineAction({
  id: 'project.upload',
  kind: 'write',
  description: 'Upload a file to a project, to attach it to an issue, merge request or comment. Returns its Markdown.',
  keywords: 'attachment image screenshot',
  params: { ...inProject, filename: text("Default: the file's own name"), ...sourceParams },
  exactlyOne: oneSource,
  async run(input, call) {
    const route = path`/projects/${input.project_id}/uploads`;
    const source = await sourceOf(call, input, { name: input.filename, nameParam: 'filename' });
    const form = multipartUpload(withUploadFrames(call, source));
    const stored = objectIn(await call.gitlab.request({ method: 'POST', path: route, upload: form }));
    if (!textAt(stored, 'url') && !textAt(stored, 'markdown')) throw unconfirmedUpload();
    call.suggest('Put the markdown in a description or comment of this project; until then the file shows nowhere.');
    const fullPath = textAt(stored, 'full_path');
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
