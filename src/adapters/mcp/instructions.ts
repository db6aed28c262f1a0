import { FIND_TOOL, runningTools, toolName } from '../../core/action/names.js';
import type { Config } from '../../config/options.js';

/** What a client's model is told at the start. A team's own selection of actions gets only the team's own words. */
export function instructionsFor(config: Config): string | undefined {
  const { instructions, gitlabUrl, actions, toolSurface, excludeTools } = config;
  if (instructions !== undefined || !gitlabUrl || actions || excludeTools.length > 0) return instructions;
  const { read, execute } = runningTools(config);
  const running = `Find an action with ${toolName(FIND_TOOL, config)}. Run it with ${read} if it only reads, and else with ${execute}. `;
  return (
    (toolSurface === 'dynamic' ? running : '') +
    'A GitLab URL can stand for its project and object. For many objects, make one call of batch.run. ' +
    'To learn why CI failed, call pipeline.diagnose; to review, merge_request.review_context. ' +
    'Send confirm: true only once the user has approved what a refusal names.'
  );
}
