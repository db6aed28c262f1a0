// GitLab has no field for it: a merge request is a draft while its title starts with one of these marks.
import { flag } from '../../core/action/index.js';

const DRAFT_MARKS = /^\s*(?:(?:draft:|\[draft\]|\(draft\))\s*)+/i;

export const draftParam = flag().notSent();

export function titleAs(title: string, draft: boolean | undefined): string {
  if (draft === undefined) return title;
  if (!draft) return title.replace(DRAFT_MARKS, '');
  return DRAFT_MARKS.test(title) ? title.trimStart() : `Draft: ${title}`;
}
