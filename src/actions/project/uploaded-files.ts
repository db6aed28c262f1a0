import { fields, inProject, integer, rest } from '../../core/action/index.js';

export const uploadedFileActions = [
  rest({
    id: 'project.upload_list',
    kind: 'read',
    needs: { version: '17.2' },
    description: "List the files that were uploaded to a project's issues, merge requests and comments.",
    keywords: 'attachments',
    route: 'GET /projects/:project_id/uploads',
    params: inProject,
    list: 'uploads',
    show: fields('id filename size created_at uploaded_by.username'),
  }),
  rest({
    id: 'project.upload_delete',
    kind: 'destructive',
    needs: { version: '17.2' },
    description: 'Delete an uploaded attachment. Links to it stop working.',
    route: 'DELETE /projects/:project_id/uploads/:upload_id',
    params: { ...inProject, upload_id: integer().required() },
  }),
];
