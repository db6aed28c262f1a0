import { type Call, inProject, type JsonObject, text } from '../../core/action/index.js';
import { contentAction, saveAction } from '../transfer/content-action.js';
import { readUploadLink } from './upload-link.js';

const attachment = {
  route: 'GET /projects/:project_id/uploads/:secret/:filename',
  needs: { version: '17.4' },
  params: { ...inProject, url: text('Its Markdown link, /uploads/… path or full URL').required().notSent() },
  // An issue may link to an attachment of another project.
  implied({ url }: JsonObject, { gitlabUrl }: Call['settings']): JsonObject {
    const project = typeof url === 'string' && readUploadLink(url, gitlabUrl).project;
    return project ? { project_id: project } : {};
  },
  locate({ url }: JsonObject, { settings }: Call): JsonObject {
    const { secret, filename } = readUploadLink(url as string, settings.gitlabUrl);
    return { secret, filename };
  },
} as const;

const save = saveAction({
  id: 'project.upload_download',
  description: "Save an attachment of an issue, merge request or comment to the server's disk, by its link.",
  uses: ['project.upload_get'],
  ...attachment,
});

export const uploadContentActions = [
  contentAction({
    id: 'project.upload_get',
    description: 'Read an attachment of an issue, merge request or comment by its link. An image comes as a picture.',
    keywords: 'view see look screenshot attached uploaded',
    ...attachment,
    savedBy: save,
  }),
  save,
];
