import { path } from '../../gitlab/path.js';
import { foreignHostError, foreignSshAddressIn, type SshAddress } from '../../gitlab/web-url.js';
import type { Call } from '../call.js';
import { unlessMissing } from '../stored.js';

/** GitLab may serve SSH under another name than the web. Throws unless the project gives this host as its own. */
export async function checkSshHost(address: SshAddress, { gitlab, settings }: Call): Promise<void> {
  const project = await unlessMissing(gitlab.get<{ ssh_url_to_repo?: string }>(path`/projects/${address.path}`));
  const own = foreignSshAddressIn(project?.ssh_url_to_repo ?? '', settings.gitlabUrl);
  if (own?.host !== address.host) throw foreignHostError(address.host, settings.gitlabUrl);
}
