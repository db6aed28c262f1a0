import { changesData } from '../action/action.js';
import type { Attachment } from '../action/call.js';
import type { JsonObject } from '../common/json.js';
import { shorten } from '../common/text.js';
import { isPagination } from '../gitlab/paging.js';
import { rememberCutTexts } from '../policy/cut-texts.js';
import type { Store } from '../ports/store.js';
import { partOf } from '../result/continuation.js';
import { nextPageStep, shrinkageNote } from '../result/next-page.js';
import type { RunningCall } from './running-call.js';

export interface CallResult {
  readonly data: JsonObject;
  readonly notes: string[];
  readonly nextSteps: string[];
  readonly attachments: readonly Attachment[];
  /** False where `data` is a preview or a fragment, not what the action returned. */
  readonly whole: boolean;
  /** The size cap left something out of `data`. */
  readonly isCut: boolean;
  /** How things stand, if the same call would get further later. */
  readonly unfinished?: string;
}

const MAX_REMARKS = 60;
const MAX_REMARK_LENGTH = 2000;

/** What the caller gets of an action's `result`: the part that fits, from `cursor` on, and how to reach the rest. */
export async function callResult(
  running: RunningCall,
  result: JsonObject,
  cursor: string | undefined,
  store: Store,
): Promise<CallResult> {
  const { request, notes, nextSteps, unfinished } = running;
  // The cursor of a batch's item means nothing to the batch.
  const again = request.batch && `call ${request.action.id} alone, with this item's parameters`;
  const part = partOf(result, !changesData(request.action) && !running.delegatesWrites, cursor, again);
  if (part.cuts.length > 0) await rememberCutTexts(store, request.caller.id, part.cuts);

  const { pagination } = result;
  if (isPagination(pagination)) {
    const shrinkage = await shrinkageNote(store, request, pagination);
    if (shrinkage) notes.add(shrinkage);
    // While rows of this page are left, going on to the next would skip them.
    const endsPage = part.path.length <= 1 && !part.cuts.some(({ path }) => path.length <= 1);
    const step = endsPage && nextPageStep(pagination);
    if (step) nextSteps.add(step);
  }
  return {
    data: part.data,
    notes: cappedRemarks(notes).concat(part.notes),
    nextSteps: cappedRemarks(nextSteps),
    attachments: running.attachments,
    whole: cursor === undefined,
    isCut: part.cuts.length > 0,
    unfinished,
  };
}

/** Notes and next steps are outside the size cap, and may quote the input. */
function cappedRemarks(remarks: ReadonlySet<string>): string[] {
  const shown: string[] = [];
  for (const remark of remarks) if (shown.length < MAX_REMARKS) shown.push(shorten(remark, MAX_REMARK_LENGTH));
  if (remarks.size > MAX_REMARKS) shown.push(`${remarks.size - MAX_REMARKS} more are left out.`);
  return shown;
}
