import { links } from './links.js';
import { publish } from '../../workflows/release/index.js';
import { releases } from './releases.js';

export default [...releases, ...links, publish];
