export const USAGE = `This creates a project on a GitLab, works in it and removes it. Name that GitLab, and a token with the api scope:
  GITLAB_URL=https://gitlab.example.com GITLAB_TOKEN=… [GITLAB_LIVE_GROUP=team/sandbox] npm run test:live`;

/** Without both, the server would fall back on a default instance or a stored login. */
export const namesGitLab = (env: NodeJS.ProcessEnv): boolean =>
  Boolean(env.GITLAB_URL?.trim() && env.GITLAB_TOKEN?.trim());
