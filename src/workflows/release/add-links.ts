import {
  ActionError,
  type Call,
  collect,
  hasStatus,
  type InputOf,
  listed,
  path,
  pickFields,
  type StepFunction,
} from '../../core/action/index.js';
import { createLink } from '../../actions/release/links.js';
import { inRelease, type NewLink } from '../../actions/release/params.js';
import { type ReleaseLink, releaseLinkView } from '../../actions/entities/release.js';

const MAX_NAMES_SHOWN = 40;

/** GitLab refuses a name or URL that the release has. If it has this very link, an earlier run added it. */
export async function addLink(
  call: Call,
  create: StepFunction<typeof createLink>,
  { project_id, tag_name }: InputOf<typeof inRelease>,
  link: NewLink,
): Promise<Partial<ReleaseLink>> {
  try {
    const added = await create({ project_id, tag_name, ...link });
    if (!added.id) call.note('GitLab took a link, but did not return it. release.link_list shows it.');
    return added;
  } catch (error) {
    if (!hasStatus(error, 400, 409, 422)) throw error;
    const route = path`/projects/${project_id}/releases/${tag_name}/assets/links`;
    const links = await call.once(route, () => collect(call.gitlab.all<ReleaseLink>(route))).catch(() => []);
    const same = links.find((one) => isSameLink(one, link));
    if (!same) throw error;
    call.note('A link that the release already had was not added again.');
    return pickFields(same, releaseLinkView);
  }
}

function isSameLink(stored: ReleaseLink, { name, url, link_type, direct_asset_path }: NewLink): boolean {
  return (
    stored.name === name &&
    stored.url === url &&
    (!link_type || stored.link_type === link_type) &&
    (!direct_asset_path || stored.direct_asset_url?.endsWith(direct_asset_path) === true)
  );
}

/** Adds the links in order, and stops at the first failure. */
export async function addLinks(
  call: Call,
  create: StepFunction<typeof createLink>,
  release: InputOf<typeof inRelease>,
  wanted: readonly NewLink[],
): Promise<Partial<ReleaseLink>[]> {
  const added: Partial<ReleaseLink>[] = [];
  for (const link of wanted) {
    try {
      added.push(await addLink(call, create, release, link));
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
