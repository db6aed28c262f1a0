import { type Action, inProject, text } from '../../core/action/index.js';
import { contentAction, saveAction } from '../transfer/content-action.js';

const file = {
  route: 'GET /projects/:project_id/packages/ml_models/:model_version_id/files/*filename',
  params: {
    ...inProject,
    model_version_id: text("The version's id, or candidate:<iid> for a run").required(),
    path: text('Its folder, if any').notSent(),
    filename: text().required(),
  },
} as const;

function inFolder(action: Action): Action {
  return {
    ...action,
    run({ path = '', filename, ...input }, call) {
      const parts = `${path as string}/${filename as string}`.split('/').filter((part) => part !== '' && part !== '.');
      return action.run({ ...input, filename: parts.join('/') }, call);
    },
  };
}

const save = saveAction({
  ...file,
  id: 'model_registry.file_save',
  description:
    "Save a file of a machine learning model's version, such as its weights, to the server's disk, with progress.",
  keywords: 'download ML artifact mlflow',
  uses: ['model_registry.download'],
});

const read = contentAction({
  ...file,
  id: 'model_registry.download',
  tool: 'gitlab_download_ml_model_package',
  description: "Read a file of a machine learning model's version in the model registry.",
  keywords: 'ML artifact mlflow',
  savedBy: save,
});

export default [read, save].map(inFolder);
