import { fields, inJob, inProject, queued, rest, text } from '../../core/action/index.js';
import { contentAction, saveAction } from '../transfer/content-action.js';

const OF_JOB = '/projects/:project_id/jobs/:job_id/artifacts';
const OF_REF = '/projects/:project_id/jobs/artifacts/:ref_name';

const latestJob = {
  ...inProject,
  ref_name: text('Branch or tag, whose latest successful pipeline is used').required(),
  job: text("The job's name").required(),
};
const artifact_path = text('Path in the archive')
  .reading((given) => given.replace(/^\.?\//, ''))
  .required();

const fileOfJob = { route: `GET ${OF_JOB}/*artifact_path`, params: { ...inJob, artifact_path } } as const;
const fileOfRef = { route: `GET ${OF_REF}/raw/*artifact_path`, params: { ...latestJob, artifact_path } } as const;

const saveFile = saveAction({
  id: 'job.save_single_artifact',
  description: "Save one file from a job's artifacts to the server's disk, by job id.",
  uses: ['job.download_single_artifact'],
  ...fileOfJob,
});

const saveFileByRef = saveAction({
  id: 'job.save_single_artifact_by_ref',
  description: "Save one file from the latest artifacts of a branch or tag to the server's disk, by job name.",
  uses: ['job.download_single_artifact_by_ref'],
  ...fileOfRef,
});

export const artifacts = [
  saveAction({
    id: 'job.artifacts',
    description: "Download all of a job's artifacts as a zip to output_path, by job id, with progress.",
    keywords: 'build output archive',
    route: `GET ${OF_JOB}`,
    params: inJob,
    mayReturnIt: true,
  }),
  saveAction({
    id: 'job.download_artifacts',
    description:
      'Download the latest artifacts of a branch or tag as a zip to output_path, by job name, with progress.',
    keywords: 'build output archive',
    uses: ['job.artifacts'],
    route: `GET ${OF_REF}/download`,
    params: latestJob,
    mayReturnIt: true,
  }),
  contentAction({
    id: 'job.download_single_artifact',
    knownAs: 'download_artifact',
    description: "Read one file from a job's artifacts, by job id.",
    keywords: 'report coverage build output extract',
    ...fileOfJob,
    savedBy: saveFile,
  }),
  saveFile,
  contentAction({
    id: 'job.download_single_artifact_by_ref',
    knownAs: 'download_artifact_by_ref',
    description: 'Read one file from the latest artifacts of a branch or tag, by job name.',
    keywords: 'report coverage build output',
    uses: ['job.download_single_artifact'],
    ...fileOfRef,
    savedBy: saveFileByRef,
  }),
  saveFileByRef,
  rest({
    id: 'job.keep_artifacts',
    kind: 'write',
    description: "Keep a job's artifacts from expiring.",
    keywords: 'retain preserve prevent expire forever',
    route: `POST ${OF_JOB}/keep`,
    params: inJob,
    show: fields('id name status artifacts_expire_at web_url'),
  }),
  rest({
    id: 'job.delete_artifacts',
    kind: 'destructive',
    description: "Delete one job's artifacts. Its log stays.",
    route: `DELETE ${OF_JOB}`,
    params: inJob,
  }),
  rest({
    id: 'job.delete_project_artifacts',
    kind: 'destructive',
    description: "Delete the artifacts of all of a project's jobs, to free storage.",
    keywords: 'clean up bulk space',
    uses: ['job.delete_artifacts'],
    route: 'DELETE /projects/:project_id/artifacts',
    params: inProject,
    reshape: queued("GitLab deletes them in the background. It keeps logs and each ref's latest artifacts."),
  }),
];
