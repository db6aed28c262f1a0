import { choice } from '../../core/action/index.js';
import { ciVariable } from '../params/ci.js';
import { fields } from '../entities/views.js';

export const pipelineVariable = { ...ciVariable, variable_type: choice(['env_var', 'file']) };

export const pipelineRow = fields('id status ref source created_at');
