import { inProject } from '../../core/action/index.js';
import { avatarUpload } from '../families/avatars.js';
import { contentAction, saveAction } from '../transfer/content-action.js';

const avatar = {
  route: 'GET /projects/:project_id/avatar',
  params: inProject,
  needs: { version: '16.9' },
  keywords: 'logo icon picture',
} as const;

const saveAvatar = saveAction({
  ...avatar,
  id: 'project.save_avatar',
  uses: ['project.download_avatar'],
  description: "Save a project's avatar image to output_path.",
});

export const avatarActions = [
  avatarUpload({
    id: 'project.upload_avatar',
    needs: { role: 'Maintainer' },
    whose: "a project's",
    route: 'PUT /projects/:project_id',
    params: inProject,
  }),
  contentAction({
    ...avatar,
    id: 'project.download_avatar',
    description: "Download a project's avatar image.",
    savedBy: saveAvatar,
  }),
  saveAvatar,
];
