import { links } from './links.js';
import { publish } from './publish/index.js';
import { releases } from './releases.js';

export default [...releases, ...links, publish];
