import { withoutTopic } from '../../core/action/index.js';
import { containerRegistry } from './container-registry.js';
import { download } from './download.js';
import { packages } from './packages.js';
import { protectionRules } from './protection-rules.js';
import { publishFile } from './publish.js';

export default [publishFile, download, ...packages, ...withoutTopic([...containerRegistry, ...protectionRules])];
