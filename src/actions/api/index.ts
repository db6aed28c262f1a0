import { apiGet } from './get.js';
import { apiQuery } from './query.js';

export default [apiGet, apiQuery];
