import { idOrPath } from '../../core/action/index.js';

/** The project of an action that names it as GraphQL does. */
export const atProjectPath = { project_path: idOrPath('project', 'Project id, path or URL').required() };
