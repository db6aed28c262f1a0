import { withoutTopic } from '../../core/action/index.js';
import { eventActions } from './events.js';
import { namespaceActions } from './namespaces.js';
import { todoActions } from './todos.js';
import { userActions } from './users.js';

export default [...userActions, ...withoutTopic([...eventActions, ...namespaceActions, ...todoActions])];
