import { branchTip, filesOf } from '../git.js';
import type { Json } from '../json.js';
import { within } from '../lookup.js';
import { addCommit, push } from '../push.js';
import { found, list, ok, refuse, route, text } from '../route.js';
import { suggestionsIn } from '../suggestions.js';
import { notesOf } from '../threads.js';
import { linesOf } from '../trees.js';

export const suggestions = [
  route('PUT /suggestions/batch_apply', 'ids* commit_message', (outer) => {
    const ids = (list(outer, 'ids') ?? []).map(Number);
    const all = outer.state.projects.flatMap((project) =>
      project.mergeRequests.flatMap((mr) =>
        notesOf(project, mr).flatMap((note) =>
          suggestionsIn(project, mr, note).map((each) => ({ project, mr, note, each })),
        ),
      ),
    );
    // From the bottom up, so that one does not move the lines of the next.
    const chosen = all.filter(({ each }) => ids.includes(each.id)).sort((a, b) => b.each.from_line - a.each.from_line);
    if (chosen.length < ids.length)
      refuse(404, 'Suggestions are not applicable as one or more suggestions were not found.');
    const { project, mr } = found(chosen[0]);
    if (chosen.some((other) => other.mr !== mr)) refuse(400, 'Suggestions must all be on the same branch.');
    if (chosen.some(({ each }) => !each.appliable)) refuse(400, 'A suggestion is not applicable.');

    const tip = found(branchTip(project, mr.source_branch));
    const files = new Map(filesOf(tip));
    const changedFrom = new Map<string, number>();
    for (const { note, each } of chosen) {
      const path = String((note.position as Json).new_path);
      if (each.to_line >= (changedFrom.get(path) ?? Infinity))
        refuse(400, 'Suggestions are not applicable as their lines cannot overlap.');
      changedFrom.set(path, each.from_line);
      const lines = linesOf(files.get(path)).map((line) => `${line}\n`);
      lines.splice(each.from_line - 1, each.to_line - each.from_line + 1, each.to_content);
      files.set(path, { ...files.get(path), bytes: Buffer.from(lines.join('')) });
    }
    for (const { note, each } of chosen) note.applied_suggestions = [note.applied_suggestions ?? [], each.id].flat();
    const call = within(outer, project.id);
    const message =
      text(call, 'commit_message') ?? `Apply ${chosen.length} suggestion(s) to ${changedFrom.size} file(s)`;
    push(call, mr.source_branch, addCommit(call, message, [tip], files));
    return ok(chosen.map(({ each }) => ({ ...each, applied: true, appliable: false })));
  }),
];
