import { branches } from './branches.js';
import { protection } from './protection.js';

export default [...branches, ...protection];
