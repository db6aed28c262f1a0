import { choice, defineAction } from '../../core/action/index.js';
import { fileNameParam, inPackage, statusParam } from '../transfer/generic-package.js';
import { oneSource, sourceOf, sourceParams } from '../transfer/source.js';
import { withUploadFrames } from '../transfer/upload.js';
import { storeFile } from './store-file.js';

export const packageFileParams = { ...inPackage, file_name: fileNameParam, ...sourceParams, ...statusParam };

export const publishFile = defineAction({
  id: 'package.publish',
  kind: 'write',
  description: "Publish one file to a project's generic package registry, and check its SHA-256.",
  keywords: 'upload binary artifact push generic',
  rest: { route: 'PUT /projects/:project_id/packages/generic/:package_name/:package_version/*file_name' },
  params: { ...packageFileParams, select: choice(['package_file'], 'Always in effect') },
  exactlyOne: oneSource,
  async run(input, call) {
    // A workflow that passes the content counts its bytes itself.
    const source =
      call.source ??
      withUploadFrames(call, await sourceOf(call, input, { name: input.file_name, nameParam: 'file_name' }));
    return storeFile(call, input, source);
  },
});
