// The values that a job or a pipeline is started with.
import { choice, freeForm, text } from '../../core/action/index.js';

export const ciVariable = { key: text().required(), value: text().secret().keepingEmpty().required() };

export const ciInputs = freeForm('Values for the inputs that the CI file declares, by name');

export const pipelineVariable = { ...ciVariable, variable_type: choice(['env_var', 'file']) };
