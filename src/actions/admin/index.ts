// Much of this domain is no administrator's, and search must not take it for that.
import { underTopic, withoutTopic } from '../../core/action/index.js';
import { alertImageActions } from './alert-images.js';
import { applicationActions } from './applications.js';
import { broadcastActions } from './broadcasts.js';
import { bulkImportActions } from './bulk-imports.js';
import { clusterAgentActions } from './cluster-agents.js';
import { customAttributeActions } from './custom-attributes.js';
import { dependencyProxyActions } from './dependency-proxy.js';
import { errorTrackingActions } from './error-tracking.js';
import { featureActions } from './features.js';
import { importActions } from './imports.js';
import { instanceActions } from './instance.js';
import { licenseActions } from './license.js';
import { planLimitActions } from './plan-limits.js';
import { secureFileActions } from './secure-files.js';
import { settingsActions } from './settings.js';
import { systemHookActions } from './system-hooks.js';
import { terraformActions } from './terraform.js';
import { topicActions } from './topics.js';
import { usageActions } from './usage.js';

export default [
  ...underTopic('admin instance', [
    ...applicationActions,
    ...broadcastActions,
    ...customAttributeActions,
    ...featureActions,
    ...instanceActions,
    ...licenseActions,
    ...planLimitActions,
    ...settingsActions,
    ...systemHookActions,
    ...usageActions,
  ]),
  ...withoutTopic([
    ...alertImageActions,
    ...bulkImportActions,
    ...clusterAgentActions,
    ...dependencyProxyActions,
    ...errorTrackingActions,
    ...importActions,
    ...secureFileActions,
    ...terraformActions,
    ...topicActions,
  ]),
];
