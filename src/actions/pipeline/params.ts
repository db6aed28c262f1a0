import { choice } from '../../core/input/params.js';
import { ciVariable } from '../shared/ci.js';
import { fields } from '../shared/views.js';

export const pipelineVariable = { ...ciVariable, variable_type: choice(['env_var', 'file']) };

export const pipelineRow = fields('id status ref source created_at');
