// Waits for a project's export or import. GitLab has no status for a group's archive.
import {
  ActionError,
  defineAction,
  inProject,
  type JsonObject,
  path,
  pickFields,
  quote,
} from '../../core/action/index.js';
import { importStatusView } from '../../actions/project/import-state.js';
import { paceParams, waitFor } from './waiting.js';

/** Until a worker takes a new export, GitLab says `none`, or `failed` for an earlier one. */
const START_MS = 20_000;

const EXPORT_RUNS = new Set<unknown>(['queued', 'started', 'regeneration_in_progress']);

/** A project that was never imported has `none`. */
const IMPORT_RUNS = new Set<unknown>(['scheduled', 'started']);

const params = { ...inProject, ...paceParams };

const waitForExport = defineAction({
  id: 'project.export_wait',
  kind: 'read',
  description: "Wait until a project's export is ready to download, with progress.",
  keywords: 'backup finishes',
  uses: ['project.export_status'],
  params,
  async run(input, call) {
    const since = call.waitingSince ?? call.clock.now();
    let hasRun = false;
    const { state, settled, facts } = await waitFor<JsonObject>(
      {
        actionId: 'project.export_wait',
        name: `the export of ${input.project_id}`,
        read: (gitlab) => gitlab.get(path`/projects/${input.project_id}/export`),
        isSettled({ export_status: status }) {
          hasRun ||= EXPORT_RUNS.has(status);
          const mayYetStart =
            (status === 'none' || status === 'failed') && !hasRun && call.clock.now() - since < START_MS;
          return !EXPORT_RUNS.has(status) && !mayYetStart;
        },
        standing: ({ export_status }) => `has the status ${quote(export_status)}`,
      },
      input,
      call,
    );
    const status = state?.export_status;
    if (settled && status === 'failed')
      throw new ActionError(
        'failed',
        'Your export failed; GitLab emails the reason. If you have only just started a new one, wait again.',
      );
    if (status === 'finished') call.suggest('Save it with project.export_download.');
    else if (settled)
      call.note(
        'GitLab has no export of yours. One with upload_url is removed once it is sent, and a new one may still be in a queue.',
      );
    return { ...pickFields(state ?? {}, ['id', 'path_with_namespace', 'export_status']), ...facts };
  },
});

const waitForImport = defineAction({
  id: 'project.import_wait',
  kind: 'read',
  description: "Wait until a project's import or fork has finished, with progress.",
  keywords: 'ready copied',
  uses: ['project.import_status'],
  params,
  async run(input, call) {
    const { state, facts } = await waitFor<JsonObject>(
      {
        actionId: 'project.import_wait',
        name: `the import of ${input.project_id}`,
        read: (gitlab) => gitlab.get(path`/projects/${input.project_id}/import`),
        isSettled: ({ import_status }) => !IMPORT_RUNS.has(import_status),
        standing: ({ import_status }) => `has the status ${quote(import_status)}`,
      },
      input,
      call,
    );
    if (state?.import_status === 'failed')
      throw new ActionError(
        'failed',
        `The import failed: ${quote(state.import_error ?? 'GitLab gives no reason')}. The project exists; project.import_status has the details.`,
      );
    return { ...pickFields(state ?? {}, importStatusView), ...facts };
  },
});

export default [waitForExport, waitForImport];
