import { withoutTopic } from '../../core/action/index.js';
import { PROJECT } from '../families/containers.js';
import { protectedEnvironmentActions } from '../families/protected-environments.js';
import { deploymentActions } from './deployments.js';
import { environmentActions } from './environments.js';
import { freezeActions } from './freezes.js';

export default [
  ...environmentActions,
  ...protectedEnvironmentActions(PROJECT, (verb) => ({
    id: `environment.protected_${verb}`,
    tool: `gitlab_protected_environment_${verb}`,
  })),
  ...withoutTopic([...deploymentActions, ...freezeActions]),
];
