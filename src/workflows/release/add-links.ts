import { ActionError, type InputOf, listed, type StepFunction } from '../../core/action/index.js';
import { createLink } from '../../actions/release/links.js';
import { inRelease, type NewLink } from '../../actions/release/params.js';
import type { ReleaseLink } from '../../actions/entities/release.js';

const MAX_NAMES_SHOWN = 40;

/** Adds the links in order, and stops at the first failure. */
export async function addLinks(
  create: StepFunction<typeof createLink>,
  { project_id, tag_name }: InputOf<typeof inRelease>,
  wanted: readonly NewLink[],
): Promise<Partial<ReleaseLink>[]> {
  const added: Partial<ReleaseLink>[] = [];
  for (const link of wanted) {
    try {
      added.push(await create({ project_id, tag_name, ...link }));
    } catch (error) {
      if (!(error instanceof ActionError)) throw error;
      const untried = wanted.slice(added.length + 1).map(({ name }) => name);
      const others = untried.length > 0 ? `\nNot tried: ${listed(untried, MAX_NAMES_SHOWN)}.` : '';
      const message = `Added ${added.length} of ${wanted.length} links.\nFailed: ${link.name}: ${error.message}${others}`;
      throw new ActionError(error.kind, message);
    }
  }
  return added;
}
