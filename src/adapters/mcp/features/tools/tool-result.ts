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
  let text = whole && action.render ? action.render(data) : resultText(data);
  const structuredContent: JsonObject = Object.assign({}, data, besideData);
  if (notes.length > 0) {
    text += `\n\nNote: ${notes.join('\nNote: ')}`;
    // Not `notes`, which is GitLab's word for comments.
    structuredContent.warnings = notes;
  }
  if (nextSteps.length > 0) {
    text += `\n\nNext steps:\n- ${nextSteps.join('\n- ')}`;
    structuredContent.next_steps = nextSteps;
  }
  const content: CallToolResult['content'] = [{ type: 'text', text }];
  return { content: content.concat(attachments, (whole && action.attach?.(data)) || []), structuredContent };
}

export function errorResult({ message }: ActionError): CallToolResult {
  return { content: [{ type: 'text', text: message }], isError: true };
}
