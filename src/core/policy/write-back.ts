// A result marks what it hides or cuts. Written back, the mark would replace the real text.
import { changesData } from '../action/action.js';
import type { Invocation } from '../call/hook.js';
import type { CallRequest } from '../call/request.js';
import { ActionError } from '../common/errors.js';
import { quote } from '../common/text.js';
import { requireConfirmation } from './confirm.js';
import { storedText } from './stored-text.js';

/** The mask, also as a URL encodes it, and the ends of a cut comment, or line of a log or a diff. */
const MARK = /\[REDACTED\]|%5BREDACTED%5D|… \[line cut\]|… \(\d+ more characters\)/;
const MARKED_LINE = new RegExp(`^.*?(?:${MARK.source}).*`, 'gm');

interface Marked {
  readonly name: string;
  readonly text: string;
  readonly mark: string;
}

/** A text may truly hold a mark, so the user can confirm it. An address cannot. */
export async function refuseMarkedText(invocation: Invocation, request: CallRequest): Promise<void> {
  const { action, input, call, parent } = invocation;
  // A step's text has passed here as its workflow's.
  if (!changesData(action) || parent) return;
  const found = markedIn(input, '');
  const address = found.find(({ name }) => name.endsWith('url'));
  if (address) {
    const problem = `${address.name} holds ${address.mark}, so it is not the real address`;
    throw new ActionError('input', `${problem}. Send the real one, or to keep the address, leave ${address.name} out.`);
  }
  // A new comment or description replaces nothing, and often quotes a log.
  const isQuote = ({ name }: Marked): boolean =>
    (action.rest?.route.startsWith('POST') ?? /create/i.test(action.graphql?.mutation ?? '')) &&
    action.params[name]?.spec.runsQuickActions === true;
  for (const marked of found) {
    if (isStored(marked, await storedText(invocation, marked.name))) continue;
    const what = `${quote(marked.mark)} in ${marked.name}`;
    const danger = `store ${what}, a mark that this server puts in place of hidden or cut text (send the real text, or leave that part out)`;
    if (!isQuote(marked)) await requireConfirmation(invocation, request, danger);
    call.note(`${what} was sent as it is. If it stood for hidden or cut text, that text is not there.`);
    if (!isQuote(marked)) return;
  }
}

/** Whether each line with a mark is in the text that it replaces, and so is the real text. */
function isStored({ text }: Marked, stored: string | undefined): boolean {
  if (stored === undefined) return false;
  const lines = new Set(stored.match(MARKED_LINE)?.map((line) => line.trim()));
  return (text.match(MARKED_LINE) ?? []).every((line) => lines.has(line.trim()));
}

function markedIn(value: unknown, name: string): Marked[] {
  if (typeof value === 'string') {
    const mark = MARK.exec(value)?.[0];
    return mark ? [{ name, text: value, mark }] : [];
  }
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, member]) => markedIn(member, name ? `${name}.${key}` : key));
}
