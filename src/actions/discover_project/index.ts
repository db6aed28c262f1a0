import { ActionError, decodedOnce, rest, text, webAddressIn } from '../../core/action/index.js';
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
        .reading((remote, { settings }) => projectPathOf(remote, settings.gitlabUrl)),
    },
    show: [...projectView, 'ssh_url_to_repo', 'http_url_to_repo'],
  }),
];

/** Also takes the output of `git remote -v`, an address without its scheme or user, and a bare path. */
function projectPathOf(remote: string, gitlabUrl: string): string | undefined {
  const paths = [...new Set(remote.split(/\s+/).flatMap((word) => webAddressIn(word, gitlabUrl)?.path ?? []))];
  if (paths.length > 1) throw new ActionError('input', `remote_url names ${paths.length} projects. Give one URL.`);
  return paths[0] ?? (decodedOnce(remote.trim()).replace(/\.git$/, '') || undefined);
}
