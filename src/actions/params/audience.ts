// Work that goes from one project to another may reach more people there.
import { type Call, path, storedAt } from '../../core/action/index.js';
import type { Project } from '../entities/project.js';
import { isWider } from './exposure.js';

/** Asks first if more people can see `feature` in the project `to` than in `from`. */
export async function confirmWiderAudience(
  call: Call,
  what: string,
  feature: 'issues_access_level' | 'repository_access_level',
  from: string,
  to: string,
): Promise<void> {
  const [source, target] = await Promise.all([from, to].map((id) => storedAt<Project>(call, path`/projects/${id}`)));
  if (!source || !target || source.id === target.id) return;
  // What GitLab does not tell is taken at its worst.
  const levelOf = (project: Project, unknown: string): string =>
    project[feature] === 'private' ? 'private' : (project.visibility ?? unknown);
  const [before, after] = [levelOf(source, 'private'), levelOf(target, 'public')];
  if (isWider(after, before))
    await call.confirm(
      `take ${what} from where it is ${before} to the ${after} project ${target.path_with_namespace ?? to}`,
    );
}
