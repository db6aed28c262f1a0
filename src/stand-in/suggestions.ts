/** The changes that notes on a diff suggest. */
import { branchTip, filesOf, resolve } from './git.js';
import type { IssuableRecord, NoteRecord } from './records.js';
import type { ProjectRecord } from './state.js';
import { linesOf } from './trees.js';

export interface SuggestionRecord {
  id: number;
  from_line: number;
  to_line: number;
  appliable: boolean;
  applied: boolean;
  from_content: string;
  to_content: string;
}

const BLOCK = /^```suggestion(?::-(\d+)\+(\d+))?\n([^]*?)^```/gm;

export function suggestionsIn(project: ProjectRecord, mr: IssuableRecord, note: NoteRecord): SuggestionRecord[] {
  const { new_path = '', new_line, head_sha } = (note.position ?? {}) as Record<string, string | undefined>;
  const then = new_line ? filesOf(resolve(project, head_sha)).get(new_path) : undefined;
  if (!then) return [];
  const current = filesOf(branchTip(project, String(mr.source_branch))).get(new_path);
  return [...note.body.matchAll(BLOCK)].map(([, above = 0, below = 0, to_content = ''], index) => {
    const [id, from_line, to_line] = [
      note.id * 10 + index,
      Number(new_line) - Number(above),
      Number(new_line) + Number(below),
    ];
    const [from_content = '', now] = [then, current].map(
      (blob) =>
        `${linesOf(blob)
          .slice(from_line - 1, to_line)
          .join('\n')}\n`,
    );
    const applied = ((note.applied_suggestions ?? []) as number[]).includes(id);
    const appliable = !applied && mr.state === 'opened' && from_content === now && from_content !== to_content;
    return { id, from_line, to_line, appliable, applied, from_content, to_content };
  });
}
