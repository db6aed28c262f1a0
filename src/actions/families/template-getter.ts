// GitLab matches a template's name against the route while it is still encoded.
import {
  type Action,
  type ActionInfo,
  type ApiPath,
  applyView,
  type Call,
  defineAction,
  fields,
  fieldsParam,
  fillPath,
  GitLabError,
  hasStatus,
  type JsonObject,
  objectIn,
  type Params,
  path,
  quote,
  requestFor,
  ROLES,
  type Route,
} from '../../core/action/index.js';
import type { Project } from '../entities/project.js';

const templateView = fields('name content');

/** All that the instance's own routes take, encoded or not. */
const PLAIN_NAME = /^[\w.-]+$/;

interface TemplateGetter extends Omit<ActionInfo, 'kind' | 'rest'> {
  readonly route: Route;
  readonly params: Params;
  /** For one of the instance's routes: the type under which a project's route serves the same templates. */
  readonly projectType?: string;
}

export function templateGetter({ route, projectType, ...declared }: TemplateGetter): Action {
  const endpoint = { ...declared, kind: 'read', route, params: { ...declared.params, ...fieldsParam } } as const;
  return defineAction({
    ...endpoint,
    rest: { route, show: templateView },
    async run(input: JsonObject, call) {
      const key = input.key as string;
      const request = requestFor(endpoint, input);
      const template = await call.gitlab
        .request({ ...request, path: withMarksEncoded(request.path) })
        .then(objectIn, (error: unknown) => {
          if (!projectType || PLAIN_NAME.test(key) || !hasStatus(error, 404)) throw error;
          return throughProject(call, projectType, key, request.query);
        });
      return applyView(template, templateView, input, call);
    },
  });
}

/** A project's route takes any mark as %XX, but few as they are: not even brackets before 16.7. */
function withMarksEncoded(route: ApiPath): ApiPath {
  return route.replace(/[!'()*~]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`) as ApiPath;
}

/** The only way to a name such as `C++`. Any project will do whose code the user may read. */
async function throughProject(call: Call, type: string, key: string, query?: JsonObject): Promise<JsonObject> {
  const [project] = await call.gitlab.page<Project>(path`/projects`, {
    min_access_level: ROLES.reporter,
    simple: true,
  });
  if (!project) {
    const advice = 'Use template.project_template_get with any project that you can read.';
    throw new GitLabError('gitlab', `GitLab serves a name like ${quote(key)} only through a project. ${advice}`);
  }
  const route = fillPath('/projects/:id/templates/:type/:key', { id: project.id, type, key });
  return call.gitlab.get(withMarksEncoded(route), query);
}
