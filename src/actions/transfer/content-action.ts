import {
  type Action,
  type ActionInfo,
  defineAction,
  type GitLabReply,
  type JsonObject,
  type Params,
  requestFor,
  type Route,
} from '../../core/action/index.js';
import { contentParams, partOrWhole, readContent, saveParams } from './content.js';

interface ContentAction extends Omit<ActionInfo, 'kind' | 'rest'> {
  readonly route: Route;
  readonly params: Params;
  /** For parameters that the route needs and the caller may leave out. */
  readonly defaults?: JsonObject;
  /** It never has lines to choose from. */
  readonly isArchive?: boolean;
  /** What the result says of the file, beside its content. */
  readonly about?: (headers: GitLabReply<unknown>['headers'], input: JsonObject) => JsonObject;
}

/** Declares an action whose one request gives a file. */
export function contentAction({ route, defaults, isArchive, about, ...declared }: ContentAction): Action {
  const params: Params = { ...declared.params, ...(isArchive ? saveParams : contentParams) };
  return defineAction({
    ...declared,
    kind: 'read',
    params,
    ...(!isArchive && { atMostOne: partOrWhole }),
    rest: { route },
    run: (input: JsonObject, call) =>
      readContent(
        call,
        input,
        requestFor({ ...declared, kind: 'read', route, params }, { ...defaults, ...input }),
        about && ((headers) => about(headers, input)),
      ),
  });
}
