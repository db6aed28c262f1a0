import { type Action, choice, date, list, rest } from '../../core/action/index.js';
import { DEPLOYMENT_TIERS } from '../entities/environment.js';
import { type Container, GROUP, PROJECT } from '../families/containers.js';

const UNITS = {
  deployment_frequency: 'a count of successful deployments',
  lead_time_for_changes: 'the median seconds from merge to deployment',
  time_to_restore_service: 'the median seconds that an incident was open',
  change_failure_rate: 'incidents divided by deployments',
};

function doraAction({ noun, route, params }: Container): Action {
  return rest({
    id: `dora_metrics.${noun}`,
    tool: `gitlab_get_${noun}_dora_metrics`,
    kind: 'read',
    needs: { tier: 'Ultimate', role: 'Reporter' },
    description: `Get a ${noun}'s DORA metrics: deployment frequency, lead time, time to restore service or change failure rate.`,
    keywords: 'devops performance mttr how often deploy',
    route: `GET ${route}/dora/metrics`,
    params: {
      ...params,
      metric: choice(Object.keys(UNITS) as (keyof typeof UNITS)[]).required(),
      start_date: date('YYYY-MM-DD; default 3 months ago, and at most 180 days before end_date'),
      end_date: date(),
      interval: choice(['daily', 'monthly', 'all'], 'Default daily'),
      environment_tiers: list(choice(DEPLOYMENT_TIERS), 'Default production'),
    },
    explain: { 401: () => 'GitLab also answers so without Ultimate, or below the Reporter role.' },
    reshape(points, { metric }, call) {
      call.note(`Each value is ${UNITS[metric]}.`);
      return points;
    },
    list: 'metrics',
    paging: 'none',
  });
}

export default [doraAction(PROJECT), doraAction(GROUP)];
