import { containerRegistry } from './container-registry.js';
import { download } from './download.js';
import { packages } from './packages.js';
import { publishDirectory } from '../../workflows/packages/publish-directory.js';
import { publish, publishAndLink } from './publish.js';

export default [publish, publishAndLink, publishDirectory, download, ...packages, ...containerRegistry];
