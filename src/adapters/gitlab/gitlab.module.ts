import { Module } from '@nestjs/common';
import type { Config } from '../../config/options.js';
import { CONFIG } from '../../config/tokens.js';
import { Clock } from '../../core/ports/clock.js';
import { GitLab } from '../../core/ports/gitlab.js';
import { HttpGitLab } from './http-gitlab.js';
import { NoGitLab } from './no-gitlab.js';

@Module({
  providers: [
    {
      provide: GitLab,
      inject: [CONFIG, Clock],
      useFactory: (config: Config, clock: Clock) => (config.gitlabUrl ? new HttpGitLab(config, clock) : new NoGitLab()),
    },
  ],
  exports: [GitLab],
})
export class GitLabModule {}
