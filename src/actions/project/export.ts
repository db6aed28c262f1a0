import {
  ActionError,
  applyView,
  choice,
  defineAction,
  fields,
  flag,
  idOrPath,
  inProject,
  objectIn,
  rest,
  text,
  uploadRequestFor,
} from '../../core/action/index.js';
import { oneSource, sourceOf, sourceParams } from '../transfer/source.js';
import { multipartUpload, withUploadFrames } from '../transfer/upload.js';
import { saveAction } from '../transfer/content-action.js';
import type { Project } from '../entities/project.js';
import { noteImport } from './import-state.js';

const importing = {
  kind: 'write',
  route: 'POST /projects/import',
  params: {
    path: text("The new project's URL slug").required(),
    name: text('Default: the path'),
    namespace: idOrPath('namespace', 'Id or path of the group; default: your own namespace'),
    overwrite: flag('Delete and replace a project at that path; needs confirm').confirming(
      (overwrite) => overwrite && 'delete the project at that path',
    ),
    ...sourceParams,
  },
} as const;

const importView = fields('id path_with_namespace import_status');

export const exportActions = [
  rest({
    id: 'project.export_schedule',
    tool: 'gitlab_schedule_project_export',
    kind: 'write',
    description: 'Start an export of a project, with its repository, issues and merge requests, to an archive file.',
    keywords: 'backup migrate',
    route: 'POST /projects/:project_id/export',
    params: {
      ...inProject,
      description: text("Replaces the project's description in the export"),
      upload_url: text('GitLab sends the finished archive there').secret().notSent(),
      upload_http_method: choice(['PUT', 'POST'], 'For upload_url; default PUT').notSent(),
    },
    prepare({ upload_url, upload_http_method }) {
      if (upload_http_method && !upload_url) throw new ActionError('input', 'upload_http_method needs upload_url.');
      return { upload: upload_url && { url: upload_url, http_method: upload_http_method } };
    },
    reshape: () => ({ status: 'scheduled', message: 'The export is ready once project.export_status says finished.' }),
  }),
  rest({
    id: 'project.export_status',
    tool: 'gitlab_get_project_export_status',
    kind: 'read',
    description: "Check whether a project's export has finished.",
    route: 'GET /projects/:project_id/export',
    params: inProject,
    show: fields('id path_with_namespace export_status'),
  }),
  saveAction({
    id: 'project.export_download',
    tool: 'gitlab_download_project_export',
    description: "Save a project's finished export (.tar.gz) to output_path.",
    keywords: 'backup',
    route: 'GET /projects/:project_id/export/download',
    params: inProject,
    mayReturnIt: true,
  }),
  defineAction({
    id: 'project.import_from_file',
    tool: 'gitlab_import_project_from_file',
    description: 'Create a project by importing an export archive (.tar.gz).',
    keywords: 'backup migrate upload',
    rest: { route: importing.route, show: importView },
    ...importing,
    exactlyOne: oneSource,
    async run(input, call) {
      const { name, namespace, overwrite } = input;

      const source = await sourceOf(call, input, { name: 'export.tar.gz', nameParam: 'path', use: 'import' });
      const upload = multipartUpload(withUploadFrames(call, source), { path: input.path, name, namespace, overwrite });
      const project = objectIn<Project>(await call.gitlab.request(uploadRequestFor(importing, input, upload)));
      noteImport(project, input, call);
      return applyView(project, importView, {}, call);
    },
  }),
  rest({
    id: 'project.import_status',
    tool: 'gitlab_get_project_import_status',
    kind: 'read',
    description: "Check whether a project's import or fork has finished, and what failed.",
    route: 'GET /projects/:project_id/import',
    params: inProject,
    show: [...importView, 'import_error', 'failed_relations.relation_name', 'failed_relations.exception_class'],
  }),
];
