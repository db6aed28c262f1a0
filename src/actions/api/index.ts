import { apiGet } from './get.js';

export default [apiGet];
