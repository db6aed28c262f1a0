import { inProject } from '../../core/action/index.js';

/** The project of an action that names it as GraphQL does. */
export const atProjectPath = { project_path: inProject.project_id };
