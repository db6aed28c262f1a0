import { withoutTopic } from '../../core/action/index.js';
import { flagActions } from './flags.js';
import { userListActions } from './user-lists.js';

export default [...withoutTopic(flagActions), ...userListActions];
