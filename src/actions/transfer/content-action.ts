// Declarations of the actions whose one request gives a file. One that can save it is a write.
import {
  type Action,
  type ActionInfo,
  type Call,
  defineAction,
  type GitLabReply,
  type GitLabRequest,
  type JsonObject,
  type Params,
  requestFor,
  type Route,
} from '../../core/action/index.js';
import { lineParams, readContent } from './content.js';
import { download, downloadParams } from './download.js';
import { refuseLfsPointer } from './lfs.js';

interface FileEndpoint extends Omit<ActionInfo, 'kind' | 'rest'> {
  readonly route: Route;
  readonly params: Params;
  /** For parameters that the caller may leave out. */
  readonly defaults?: JsonObject;
  /** The values of the route that are not parameters themselves. */
  readonly locate?: (input: JsonObject, call: Call) => JsonObject;
}

interface ContentAction extends FileEndpoint {
  readonly savedBy: Action;
  /** What the result says of the file, beside its content. */
  readonly about?: (headers: GitLabReply<unknown>['headers'], input: JsonObject) => JsonObject;
}

interface SaveAction extends FileEndpoint {
  /** Without `output_path`, a small file comes in the result. That is for an archive, which no action reads. */
  readonly mayReturnIt?: boolean;
}

const optionalDownloadParams = {
  ...downloadParams,
  output_path: downloadParams.output_path.optional().described("Save it to this absolute path on the server's machine"),
};

/** Returns the file, or a part of it. */
export function contentAction({ route, defaults, about, ...declared }: ContentAction): Action {
  const params = { ...declared.params, ...lineParams };
  return defineAction<Params>({
    ...declared,
    kind: 'read',
    params,
    atMostOne: [['start_line', 'start_byte']],
    rest: { route },
    run: (input, call) =>
      readContent(call, input, fileRequest({ ...declared, route, params, defaults }, input, call), {
        toSave: `Save it whole with ${declared.savedBy.id} and output_path`,
        about: about && ((headers) => about(headers, input)),
      }),
  });
}

/** Saves the file to the server's disk. */
export function saveAction({ route, defaults, mayReturnIt, ...declared }: SaveAction): Action {
  const params = { ...declared.params, ...(mayReturnIt ? optionalDownloadParams : downloadParams) };
  return defineAction({
    ...declared,
    kind: 'write',
    params,
    rest: { route },
    confirms: true,
    run({ output_path, overwrite, ...input }, call): Promise<object> {
      const request = fileRequest({ ...declared, route, params, defaults }, input, call);
      if (output_path === undefined) return readContent(call, {}, request, { toSave: 'Pass output_path to save it' });
      const wantsContent = 'lfs' in params && (input as JsonObject).lfs !== false;
      return download(
        call,
        { output_path, overwrite },
        { ...request, ...(wantsContent && { check: refuseLfsPointer }) },
      );
    },
  });
}

/** Of GitLab it is a read, even where the action is a write. */
function fileRequest({ defaults, locate, ...endpoint }: FileEndpoint, input: JsonObject, call: Call): GitLabRequest {
  return requestFor({ ...endpoint, kind: 'read' }, { ...defaults, ...input, ...locate?.(input, call) });
}
