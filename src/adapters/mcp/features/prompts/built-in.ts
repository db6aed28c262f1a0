// The names and arguments are those of jmrplens/gitlab-mcp-server, so that users keep their slash commands.
import type { Clock } from '../../../../core/ports/clock.js';
import type { Reads } from '../reads.js';
import { argumentsIn, givenOf } from './arguments.js';
import { type Prompt, userSays } from './prompt.js';
import { ReportText } from './report-text.js';
import audits from './reports/audits.js';
import code from './reports/code.js';
import groups from './reports/groups.js';
import mergeRequests from './reports/merge-requests.js';
import people from './reports/people.js';
import projects from './reports/projects.js';

export function builtInPrompts(reads: Reads, clock: Clock): Prompt[] {
  return [...mergeRequests, ...code, ...projects, ...audits, ...groups, ...people].map((report) => {
    const declared = argumentsIn(report.takes);
    return {
      name: report.name,
      description: report.description,
      arguments: declared,
      actions: report.sections
        .filter(({ isEssential }, index) => index === 0 || isEssential)
        .map(({ action }) => action),
      async get(sent, origin) {
        const now = clock.now();
        return [userSays(await new ReportText(reads, givenOf(sent, declared, now), origin).write(report, now))];
      },
    };
  });
}
