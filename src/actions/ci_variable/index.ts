import { underTopic } from '../../core/action/index.js';
import { GROUP, PROJECT } from '../families/containers.js';
import { variableActions } from '../families/variables.js';

export default underTopic('variable', [
  ...variableActions({ id: 'ci_variable.', tool: 'gitlab_ci_variable_', container: PROJECT }),
  ...variableActions({ id: 'ci_variable.group_', tool: 'gitlab_group_variable_', container: GROUP }),
  ...variableActions({ id: 'ci_variable.instance_', tool: 'gitlab_instance_variable_' }),
]);
