import { defineAction, pickFields } from '../../core/action/index.js';
import { folderOf, folderParams, skippedResult } from '../../actions/transfer/folder.js';
import { inPackage, statusParam } from '../../actions/transfer/generic-package.js';
import { publishFile } from '../../actions/package/publish.js';
import { filesIn, publishFiles, totalSize } from './publish-files.js';

const MAX_FILES_SHOWN = 25;

const publishDirectory = defineAction({
  id: 'package.publish_directory',
  kind: 'write',
  description: "Publish the files of a local folder as one version in a project's generic package registry.",
  keywords: 'upload dist build many',
  steps: { publishFile },
  params: { ...inPackage, ...folderParams, ...statusParam },
  confirms: true,
  async run(input, call, steps) {
    const folder = await folderOf(call, input);
    const published = await publishFiles(call, steps.publishFile, input, filesIn(folder, input));
    if (published.length > MAX_FILES_SHOWN) {
      call.note(
        `All ${published.length} files are published; the first ${MAX_FILES_SHOWN} are shown. package.file_list has them all.`,
      );
    }
    return {
      ...pickFields(published[0], ['package_id']),
      total_files: published.length,
      total_bytes: totalSize(published),
      published: pickFields(published.slice(0, MAX_FILES_SHOWN), [
        'file_name',
        'package_file_id',
        'size',
        'sha256',
        'url',
      ]),
      ...skippedResult(folder),
    };
  },
});

export default [publishDirectory];
