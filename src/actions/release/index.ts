import { links } from './links.js';
import { releases } from './releases.js';

export default [...releases, ...links];
