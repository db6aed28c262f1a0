import { defineAction, fields, inProject, objectIn, pickFields, rest, text } from '../../core/action/index.js';
import { requiredId } from '../params/id.js';
import { oneSource, sourceOf, sourceParams } from '../transfer/source.js';
import { sendForm, unconfirmedUpload } from '../transfer/upload.js';

const FILES = '/projects/:project_id/secure_files';
const oneFile = { ...inProject, file_id: requiredId };
const fileView = fields('id name checksum created_at expires_at');

const uploading = {
  kind: 'write',
  route: `POST ${FILES}`,
  params: {
    ...inProject,
    name: text("Unique in the project; default: the file's own name"),
    ...sourceParams,
    content_base64: sourceParams.content_base64.secret(),
  },
} as const;

export const secureFileActions = [
  rest({
    id: 'admin.secure_file_list',
    tool: 'gitlab_list_secure_files',
    kind: 'read',
    needs: { role: 'Developer' },
    description: "List a project's CI/CD secure files and when they expire, without their content.",
    keywords: 'keystore certificate provisioning profile signing',
    route: `GET ${FILES}`,
    params: inProject,
    list: 'files',
    show: fields('id name created_at expires_at'),
  }),
  rest({
    id: 'admin.secure_file_get',
    tool: 'gitlab_show_secure_file',
    kind: 'read',
    needs: { role: 'Developer' },
    description: "Get a secure file's checksum, expiry and certificate details, without its content.",
    route: `GET ${FILES}/:file_id`,
    params: oneFile,
    show: [...fileView, 'metadata'],
  }),
  defineAction({
    id: 'admin.secure_file_create',
    tool: 'gitlab_create_secure_file',
    needs: { role: 'Maintainer' },
    description: "Upload a secure file, under 5 MB, for a project's CI/CD jobs. Its Developers can download it.",
    keywords: 'add keystore certificate provisioning profile signing',
    rest: { route: uploading.route, show: fileView },
    ...uploading,
    exactlyOne: oneSource,
    async run(input, call) {
      const source = await sourceOf(call, input, { name: input.name, nameParam: 'name' });
      const file = objectIn(await sendForm(call, uploading, input, { source, fields: { name: source.name } }));
      if (!file.id) throw unconfirmedUpload();
      return pickFields(file, fileView);
    },
  }),
  rest({
    id: 'admin.secure_file_delete',
    tool: 'gitlab_remove_secure_file',
    kind: 'destructive',
    needs: { role: 'Maintainer' },
    description: 'Delete a CI/CD secure file from a project.',
    keywords: 'remove keystore certificate',
    route: `DELETE ${FILES}/:file_id`,
    params: oneFile,
  }),
];
