import { hasStatus } from '../../common/errors.js';
import type { GitLabApi } from '../../gitlab/api.js';
import { isObject, type JsonObject, objectsIn, textAt } from '../../common/json.js';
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
    return Promise.all(rows.filter((_row, index) => verdicts[index]).map((row) => this.withoutOutside(row)));
  }

  /** The object without what it embeds from elsewhere. */
  async withoutOutside(object: unknown): Promise<unknown> {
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

  /** By the first field in which the object says where it is from. */
  private isInside(object: JsonObject): boolean | Promise<boolean> {
    const fullPath =
      textAt(object, 'path_with_namespace') ??
      textAt(object, 'project.path_with_namespace') ??
      textAt(object, 'references.full')?.split(/[#!&]/)[0] ??
      // An upload has a full_path too, which is a link.
      textAt(object, 'full_path')?.match(/^[^/].*/)?.[0] ??
      textAt(object, 'group.full_path');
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

  private isIncludedFromOutside(file: JsonObject): boolean {
    // A component's location reads <host>/<project>/<name>@<version>.
    const component = file.type === 'component' ? textAt(file, 'location')?.replace(/^[^/]*\//, '') : undefined;
    const source = textAt(file, 'extra.project') ?? component;
    return source !== undefined && !this.allowed.covers(source.replace(/^\//, ''));
  }
}
