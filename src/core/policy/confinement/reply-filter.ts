import { hasStatus } from '../../common/errors.js';
import type { GitLabApi } from '../../gitlab/api.js';
import { isObject, objectsIn } from '../../common/json.js';
import type { AllowedPlaces } from './allowed-places.js';

/** Where a reply holds whole objects that may be from elsewhere. */
const EMBEDDED = [
  'projects',
  'shared_projects',
  'forked_from_project',
  'source_issue',
  'target_issue',
  'blocking_merge_request',
  'blocked_merge_request',
];

/** What a CI lint repeats of the files that the configuration includes. */
const FROM_INCLUDES = ['merged_yaml', 'includes', 'jobs'];

/** The fields by which GitLab's objects say where they are from. Any reply passes here, so none is sure to be text. */
interface Placed {
  path_with_namespace?: unknown;
  full_path?: unknown;
  project_id?: unknown;
  project?: { path_with_namespace?: unknown } | null;
  group?: { full_path?: unknown } | null;
  references?: { full?: unknown } | null;
}

/** A file that a CI configuration includes. */
interface IncludedFile {
  type?: unknown;
  location?: unknown;
  extra?: { project?: unknown } | null;
}

const ifText = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);

/** Takes out of one reply what belongs to projects and groups outside the allowed ones. */
export class ReplyFilter {
  hasRemoved = false;
  private readonly verdicts = new Map<number, Promise<boolean>>();

  constructor(
    private readonly allowed: AllowedPlaces,
    private readonly gitlab: GitLabApi,
    /** Whether an object that does not say where it is from is kept. */
    private readonly trustsUnplaced: boolean,
  ) {}

  async rows(rows: unknown[]): Promise<unknown[]> {
    const verdicts = await Promise.all(rows.map((row) => this.admits(row)));
    return Promise.all(rows.filter((_row, index) => verdicts[index]).map((row) => this.within(row)));
  }

  /** The object without what it embeds from elsewhere. */
  async within(object: unknown): Promise<unknown> {
    if (!isObject(object)) return object;
    const kept = { ...object };
    for (const name of EMBEDDED) {
      const value = kept[name];
      if (Array.isArray(value)) kept[name] = await this.rows(value);
      else if (isObject(value) && !(await this.admits(value))) delete kept[name];
    }
    if (objectsIn(kept.includes).some((file) => this.isIncludedFromOutside(file))) {
      this.hasRemoved = true;
      for (const name of FROM_INCLUDES) delete kept[name];
    }
    return kept;
  }

  async admits(object: unknown): Promise<boolean> {
    const isInside = await this.isInside(isObject(object) ? object : {});
    this.hasRemoved ||= !isInside;
    return isInside;
  }

  private isInside(object: Placed): boolean | Promise<boolean> {
    const fullPath =
      ifText(object.path_with_namespace) ??
      ifText(object.project?.path_with_namespace) ??
      ifText(object.references?.full)?.split(/[#!&]/)[0] ??
      // An upload has a full_path too, which is a link.
      ifText(object.full_path)?.match(/^[^/].*/)?.[0] ??
      ifText(object.group?.full_path);
    if (fullPath !== undefined) return this.allowed.covers(fullPath);
    const projectId = object.project_id;
    if (typeof projectId !== 'number') return this.trustsUnplaced;
    if (!this.verdicts.has(projectId)) this.verdicts.set(projectId, this.holdsProject(projectId));
    return this.verdicts.get(projectId)!;
  }

  private async holdsProject(id: number): Promise<boolean> {
    try {
      return (await this.allowed.locate({ kind: 'project', id: `${id}` }, this.gitlab)) !== undefined;
    } catch (error) {
      if (hasStatus(error, 403, 404)) return false;
      throw error;
    }
  }

  private isIncludedFromOutside(file: IncludedFile): boolean {
    // A component's location reads <host>/<project>/<name>@<version>.
    const component = file.type === 'component' ? ifText(file.location)?.replace(/^[^/]*\//, '') : undefined;
    const source = ifText(file.extra?.project) ?? component;
    return source !== undefined && !this.allowed.covers(source.replace(/^\//, ''));
  }
}
