import type { ElicitRequestFormParams } from '@modelcontextprotocol/server';
import type { Form } from '../../../core/ports/dialogue.js';

export const NO_FORMS = 'This client did not declare it.';

export function elicitation({ message, fields }: Form): ElicitRequestFormParams {
  const entries = Object.entries(fields);
  const properties = entries.map(([name, field]) => {
    const keywords = Object.entries(field).filter(([keyword]) => keyword !== 'required');
    return [name, Object.fromEntries(keywords)] as const;
  });
  const required = entries.filter(([, field]) => field.required).map(([name]) => name);
  const requestedSchema = {
    type: 'object',
    properties: Object.fromEntries(properties),
    ...(required.length > 0 && { required }),
  };
  return { message, requestedSchema } as ElicitRequestFormParams;
}
