import { controllerActions } from './controllers.js';
import { runnerActions } from './runners.js';
import { runnerTokenActions } from './tokens.js';

export default [...runnerActions, ...runnerTokenActions, ...controllerActions];
