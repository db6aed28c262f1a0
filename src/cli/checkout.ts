import { homedir } from 'node:os';
import { parse, resolve } from 'node:path';
import { webAddressIn } from '../core/gitlab/web-url.js';

const GIT_LIMIT_MS = 2000;

/** For `Settings.checkoutProject`. Git is asked once, and only when a tool or a call needs to know. */
export function checkoutProjectOn(gitlabUrl: string, folder = '.'): () => string | undefined {
  let found: { project?: string } | undefined;
  return () => (found ??= { project: projectAmong(remotes(folder), gitlabUrl) }).project;
}

/** Git itself knows worktrees, included files and `insteadOf`, and whose checkouts to trust. */
function remotes(folder: string): string {
  const { execFileSync } = process.getBuiltinModule('node:child_process');
  try {
    return execFileSync('git', ['-C', resolve(folder), 'remote', '--verbose'], {
      // Windows looks for a program in the working folder first.
      cwd: parse(homedir()).root,
      encoding: 'utf8',
      stdio: ['ignore', 'pipe', 'ignore'],
      timeout: GIT_LIMIT_MS,
      windowsHide: true,
    });
  } catch {
    // No git, or no checkout.
    return '';
  }
}

/** That of `origin`, or else the only project on this GitLab. */
function projectAmong(listing: string, gitlabUrl: string): string | undefined {
  const projects = new Map<string, string>();
  for (const [, name = '', url = ''] of listing.matchAll(/^(\S+)\t(\S+) \(fetch\)/gm)) {
    const project = projectAt(url, gitlabUrl);
    if (project) projects.set(name, project);
  }
  const [only, ...others] = new Set(projects.values());
  return projects.get('origin') ?? (others.length === 0 ? only : undefined);
}

function projectAt(url: string, gitlabUrl: string): string | undefined {
  try {
    // The model reads this text, and a checkout may come from anyone.
    return /^[\w.+-]+(\/[\w.+-]+)+$/.exec(webAddressIn(url, gitlabUrl)?.path ?? '')?.[0];
  } catch {
    // It is on another host.
    return undefined;
  }
}
