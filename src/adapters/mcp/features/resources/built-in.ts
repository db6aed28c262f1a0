import type { Reads } from '../reads.js';
import { actionResource } from './action-resource.js';
import { GITLAB_RESOURCES } from './gitlab-resources.js';
import { GUIDES } from './guides.js';
import { manifestResources, type ManifestServices } from './manifest.js';
import type { Resource } from './resource.js';

export function builtInResources(services: ManifestServices & { reads: Reads }): Resource[] {
  if (services.config.capabilitySurface === 'minimal') return manifestResources(services);
  return [
    ...GITLAB_RESOURCES.map((line) => actionResource(line, services.reads)),
    ...manifestResources(services),
    // They name actions that a team's own selection may lack.
    ...(services.config.actions ? [] : GUIDES),
  ];
}
