import type { Attachment } from '../../../../core/action/call.js';
import type { JsonObject } from '../../../../core/common/json.js';
import { isPagination } from '../../../../core/gitlab/paging.js';
import type { ReadResult, Reads } from '../reads.js';
import { JSON_TYPE, jsonPart, type Reading, type Resource, type ResourcePart, type UriVariables } from './resource.js';

/** A resource that is one read action. */
export interface ResourceLine extends Pick<Resource, 'uri' | 'name' | 'description' | 'subscribable'> {
  readonly action: string;
  /** The action's parameters. By default they are the URI's variables. */
  readonly params?: (variables: UriVariables) => JsonObject;
}

/** Programs written for jmrplens/gitlab-mcp-server look for it under this key. */
const PAGE_INFO = 'io.github.jmrplens/pageInfo';

export function actionResource({ params: paramsFor, ...line }: ResourceLine, reads: Reads): Resource {
  return {
    ...line,
    mimeType: JSON_TYPE,
    async read(variables, origin) {
      const params = paramsFor?.(variables) ?? variables;
      return readingOf(await reads.run(line.action, params, origin), params);
    },
  };
}

/** A list is a bare array. No client shows `_meta` to a model, so what is missing is also said in words. */
function readingOf({ action, data, notes, nextSteps, attachments, isCut }: ReadResult, params: JsonObject): Reading {
  const rows = action.rest?.list === undefined ? undefined : (data[action.rest.list] as unknown[]);
  const paging = isPagination(data.pagination) ? data.pagination : undefined;
  const complete = !isCut && !paging?.has_more;
  const remarks = complete ? notes : [...notes, ...nextSteps];
  const source = `This is the result of the action ${action.id} with ${JSON.stringify(params)}.`;
  const contents = [jsonPart(rows ?? data), ...attachments.map(partOf)];
  if (remarks.length > 0) contents.push({ mimeType: 'text/plain', text: [source, ...remarks].join('\n') });
  if (!rows) return { contents };
  const pageInfo = { returned: rows.length, complete, total: paging?.total_items ?? undefined };
  return { contents, _meta: { [PAGE_INFO]: pageInfo } };
}

function partOf(attachment: Attachment): ResourcePart {
  return attachment.type === 'resource'
    ? attachment.resource
    : { mimeType: attachment.mimeType, blob: attachment.data };
}
