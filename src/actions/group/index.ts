import { transferGroup } from './transfer.js';

export default [transferGroup];
