import { containerRegistry } from './container-registry.js';
import { download } from './download.js';
import { packages } from './packages.js';
import { publish, publishAndLink } from './publish.js';

export default [publish, publishAndLink, download, ...packages, ...containerRegistry];
