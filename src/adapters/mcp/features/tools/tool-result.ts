import type { CallToolResult } from '@modelcontextprotocol/server';
import type { Action } from '../../../../core/action/action.js';
import type { ActionError } from '../../../../core/common/errors.js';
import type { JsonObject } from '../../../../core/common/json.js';
import type { CallResult } from '../../../../core/call/call-result.js';
import { resultText } from '../../../../core/result/result-text.js';

/** Some clients show only `content` and others only `structuredContent`, so each is complete. */
export function successResult(
  action: Action,
  { data, notes, nextSteps, attachments, whole }: CallResult,
  besideData?: JsonObject,
): CallToolResult {
  const parts = [whole && action.render ? action.render(data) : resultText(data)];
  if (notes.length > 0) parts.push(notes.map((note) => `Note: ${note}`).join('\n'));
  if (nextSteps.length > 0) parts.push(['Next steps:', ...nextSteps].join('\n- '));
  return {
    content: [{ type: 'text', text: parts.join('\n\n') }, ...attachments, ...((whole && action.attach?.(data)) || [])],
    // Not `notes`, which is GitLab's word for comments.
    structuredContent: {
      ...data,
      ...besideData,
      ...(notes.length > 0 && { warnings: notes }),
      ...(nextSteps.length > 0 && { next_steps: nextSteps }),
    },
  };
}

export function errorResult({ message }: ActionError): CallToolResult {
  return { content: [{ type: 'text', text: message }], isError: true };
}
