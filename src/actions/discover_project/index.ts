import {
  ActionError,
  checkSshHost,
  decodedOnce,
  foreignSshAddressIn,
  rest,
  text,
  webAddressIn,
} from '../../core/action/index.js';
import { projectView } from '../entities/project.js';

export default [
  rest({
    id: 'discover_project.resolve',
    tool: 'gitlab_discover_project',
    standalone: true,
    kind: 'read',
    description: 'Find the project that a git remote URL points to, with its id, path and default branch.',
    keywords: 'origin clone checkout local current repository which remote url id',
    uses: ['project.get'],
    route: 'GET /projects/:remote_url',
    params: {
      remote_url: text('HTTPS or SSH, as `git remote get-url origin` prints it')
        .required()
        .naming('project')
        .reading((remote, { settings }) => projectIn(remote, settings.gitlabUrl)),
    },
    async prepare({ remote_url }, call) {
      const address = foreignSshAddressIn(remote_url, call.settings.gitlabUrl);
      if (address) await checkSshHost(address, call);
      return address ? { remote_url: address.path } : {};
    },
    show: [...projectView, 'ssh_url_to_repo', 'http_url_to_repo'],
  }),
];

/**
 * The project's path, or an SSH address that is yet to be checked.
 * Also takes the output of `git remote -v`, an address without its scheme or user, and a bare path.
 */
function projectIn(remote: string, gitlabUrl: string): string | undefined {
  const addresses = remote
    .split(/\s+/)
    .flatMap((word) => foreignSshAddressIn(word, gitlabUrl) ?? webAddressIn(word, gitlabUrl) ?? []);
  const count = new Set(addresses.map(({ path }) => path)).size;
  if (count > 1) throw new ActionError('input', `remote_url names ${count} projects. Give one URL.`);
  const [address] = addresses;
  if (!address) return decodedOnce(remote.trim()).replace(/\.git$/, '') || undefined;
  return 'host' in address ? `git@${address.host}:${address.path}` : address.path;
}
