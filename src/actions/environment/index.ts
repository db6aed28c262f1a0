import { withoutTopic } from '../../core/action/index.js';
import { deploymentActions } from './deployments.js';
import { environmentActions } from './environments.js';
import { freezeActions } from './freezes.js';

export default [...environmentActions, ...withoutTopic([...deploymentActions, ...freezeActions])];
