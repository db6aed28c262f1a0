import { download } from './download.js';
import { publishDirectory } from './publish-directory.js';
import { publish, publishAndLink } from './publish.js';

export default [publish, publishAndLink, publishDirectory, download];
