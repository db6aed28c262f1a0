import {
  ActionError,
  applyView,
  type Call,
  choice,
  defineAction,
  fields,
  flag,
  idOrPath,
  inProject,
  type JsonObject,
  objectIn,
  rest,
  text,
} from '../../core/action/index.js';
import { oneSource, sourceOf, sourceParams } from '../transfer/source.js';
import { sendForm } from '../transfer/upload.js';
import { saveAction } from '../transfer/content-action.js';
import type { Project } from '../entities/project.js';
import { withRefusals } from '../families/refusals.js';
import { publishing, sending } from '../params/exposure.js';
import { visibility } from '../params/namespace.js';
import { importStatusView, importView, noteImport } from './import-state.js';

const importing = {
  kind: 'write',
  route: 'POST /projects/import',
  params: {
    path: text("The new project's URL slug").required(),
    name: text('Default: the path'),
    namespace: idOrPath('namespace', 'Id or path of the group; default: your own namespace'),
    overwrite: flag('Delete and replace a project at that path; needs confirm').confirming(
      (overwrite) =>
        overwrite && 'delete the project at that path for good, with its variables, webhooks, packages and images',
    ),
    visibility: visibility
      .described('Default private')
      .confirming((level) => publishing('the imported project', level)),
    ...sourceParams,
  },
} as const;

const EXPORTS_OFF = "It does so too where project export is off in the instance's settings.";

export const exportActions = [
  withRefusals(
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
        upload_url: text('GitLab sends the finished archive there')
          .secret()
          .notSent()
          .confirming((url) => sending('the whole project, with its repository and issues,', url)),
        upload_http_method: choice(['PUT', 'POST'], 'For upload_url; default PUT').notSent(),
      },
      prepare({ upload_url, upload_http_method }) {
        if (upload_http_method && !upload_url) throw new ActionError('input', 'upload_http_method needs upload_url.');
        return { upload: upload_url && { url: upload_url, http_method: upload_http_method } };
      },
      explain: { 404: () => EXPORTS_OFF },
      reshape: (_body, { upload_url }) => ({
        status: 'scheduled',
        message: upload_url
          ? 'GitLab uploads the export once it is made. project.export_status does not tell whether that worked: check at the destination.'
          : 'The export is ready once project.export_status says finished; project.export_wait waits for that. It replaces your previous one.',
      }),
    }),
    {
      status: 400,
      says: /already|in progress/i,
      means: 'An export is being made. Wait until project.export_status says finished.',
    },
  ),
  rest({
    id: 'project.export_status',
    tool: 'gitlab_get_project_export_status',
    kind: 'read',
    description: "Check whether a project's export has finished.",
    keywords: 'ready done yet',
    route: 'GET /projects/:project_id/export',
    params: inProject,
    explain: { 404: () => EXPORTS_OFF },
    reshape: noteExport,
    show: fields('id path_with_namespace export_status'),
  }),
  withRefusals(
    saveAction({
      id: 'project.export_download',
      tool: 'gitlab_download_project_export',
      description: "Save a project's finished export (.tar.gz) to output_path.",
      keywords: 'backup',
      route: 'GET /projects/:project_id/export/download',
      params: inProject,
      mayReturnIt: true,
    }),
    {
      status: 404,
      says: /^(?!.*Project Not Found)/,
      means: `You have no finished export: see project.export_status, or start one with project.export_schedule. ${EXPORTS_OFF}`,
    },
  ),
  withRefusals(
    defineAction({
      id: 'project.import_from_file',
      usesWith: { overwrite: 'project.delete' },
      tool: 'gitlab_import_project_from_file',
      description: 'Create a project by importing an export archive (.tar.gz).',
      keywords: 'backup migrate upload restore',
      rest: { route: importing.route, show: importView },
      ...importing,
      exactlyOne: oneSource,
      async run(input, call) {
        const { name, namespace, overwrite, visibility = 'private' } = input;

        const source = await sourceOf(call, input, { name: 'export.tar.gz', nameParam: 'path', use: 'import' });
        // Left to itself, GitLab gives the project the visibility that is in the archive.
        const form = { path: input.path, name, namespace, overwrite, 'override_params[visibility]': visibility };
        const project = objectIn<Project>(await sendForm(call, importing, input, { source, fields: form }));
        noteImport(project, input, call);
        if (overwrite)
          call.note(
            'To replace a project, GitLab imports under a temporary path. Until it ends, the path that you gave is the old project: use the id.',
          );
        return applyView(project, importView, {}, call);
      },
    }),
    {
      status: 403,
      says: /403: Forbidden\./,
      means:
        'Its administrator must turn on the import source "GitLab export", and you must be allowed to create projects there.',
    },
  ),
  rest({
    id: 'project.import_status',
    tool: 'gitlab_get_project_import_status',
    kind: 'read',
    description: "Check whether a project's import or fork has finished, and what failed.",
    keywords: 'done ready yet',
    route: 'GET /projects/:project_id/import',
    params: inProject,
    show: importStatusView,
  }),
];

function noteExport(state: JsonObject | undefined, _input: unknown, call: Call): unknown {
  if (state?.export_status === 'none' || state?.export_status === 'failed')
    call.note("An export that was just scheduled may not show yet. From GitLab 17.3, another user's never does.");
  return state;
}
