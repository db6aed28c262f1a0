// A result marks what it hides or cuts. Written back, the mark would replace the real text.
import { changesData } from '../action/action.js';
import type { Invocation } from '../call/hook.js';
import type { CallRequest } from '../call/request.js';
import { ActionError } from '../common/errors.js';
import { quote } from '../common/text.js';
import { requireConfirmation } from './confirm.js';

/** The mask, also as a URL encodes it, and the ends of a cut line of a log or a diff. */
const MARKS = [/\[REDACTED\]|%5BREDACTED%5D/, /… \[line cut\]|… \(\d+ more characters\)/];

interface Marked {
  readonly name: string;
  readonly mark: string;
}

/** A text may truly hold a mark, so the user can confirm it. An address cannot. */
export async function refuseMarkedText(
  { action, input, call, parent }: Invocation,
  request: CallRequest,
): Promise<void> {
  // A step's text has passed here as its workflow's.
  if (!changesData(action) || parent) return;
  const found = markedIn(input, '');
  const [first] = found;
  if (!first) return;
  const address = found.find(({ name }) => name.endsWith('url'));
  if (address) {
    const problem = `${address.name} holds ${address.mark}, so it is not the real address`;
    throw new ActionError('input', `${problem}. Send the real one, or to keep the address, leave ${address.name} out.`);
  }
  const what = `${quote(first.mark)} in ${first.name}`;
  const danger = `store ${what}, a mark that this server puts in place of hidden or cut text (send the real text, or leave that part out)`;
  await requireConfirmation({ action, call }, request, danger);
  call.note(`${what} was sent as it is. If it stood for hidden or cut text, that text is not there.`);
}

function markedIn(value: unknown, name: string): Marked[] {
  if (typeof value === 'string')
    return MARKS.flatMap((mark) => mark.exec(value)?.[0] ?? []).map((mark) => ({ name, mark }));
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, member]) => markedIn(member, name ? `${name}.${key}` : key));
}
