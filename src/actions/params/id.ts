import { integer } from '../../core/action/index.js';

export const requiredId = integer(undefined, { minimum: 1 }).required();
