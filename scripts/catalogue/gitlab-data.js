// What GitLab's own descriptions say of a route: its parameters, and the fields of its reply.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** Deeper than any view goes. Reply schemas refer to each other in circles. */
const MAX_DEPTH = 4;

const isVariable = (segment) => /^[:*{]/.test(segment);

/** A route without the names of its variables, which differ from source to source. */
function shapeOf(route) {
  const segments = route.replace('/api/v4', '').replace('(-/)', '').replace(/\?.*/, '').split('/');
  return segments.map((segment) => (isVariable(segment) ? ':' : segment)).join('/');
}

export class GitLabData {
  #routes = new Map();
  #replies = new Map();

  constructor(folder) {
    const read = (name) => JSON.parse(readFileSync(join(folder, name), 'utf8'));
    for (const { method, path, params } of read('routes.json')) {
      const shape = shapeOf(`${method} ${path}`);
      const inPath = path.match(/(?<=[:*])\w+/g) ?? [];
      const others = params.filter(({ name }) => !inPath.includes(name));
      this.#routes.set(shape, [...(this.#routes.get(shape) ?? []), ...others]);
    }
    for (const { routes, examples } of read('examples.json')) {
      for (const route of routes) this.#addFields(route, fieldsOfExample(examples));
    }
    const { paths, components } = read('openapi.json');
    for (const [path, operations] of Object.entries(paths)) {
      for (const [method, { responses = {} }] of Object.entries(operations)) {
        for (const [status, { content = {} }] of Object.entries(responses)) {
          const schemas = status.startsWith('2') ? Object.values(content).map(({ schema }) => schema) : [];
          const fields = schemas.flatMap((schema) => fieldsOfSchema(schema, components.schemas));
          this.#addFields(`${method.toUpperCase()} ${path}`, fields);
        }
      }
    }
  }

  /** The parameters outside the path, or `undefined` if GitLab has no such route. */
  paramsOf(route) {
    return this.#routes.get(this.#find(route));
  }

  /** The reply's fields as dotted paths. Where the route has no described reply, those of its list or its item. */
  fieldsOf(route) {
    const shape = this.#find(route) ?? shapeOf(route);
    const read = shape.replace(/^\w+/, 'GET');
    const candidates = [shape, read, `${read}/:`, read.replace(/\/:$/, '')];
    return candidates.map((candidate) => this.#replies.get(candidate)).find((fields) => fields?.size > 0);
  }

  /** A declaration may fill one of GitLab's variables with a literal, as in `templates/licenses`. */
  #find(route) {
    const shape = shapeOf(route);
    if (this.#routes.has(shape)) return shape;
    const segments = shape.split('/');
    return segments.map((_, index) => segments.with(index, ':').join('/')).find((other) => this.#routes.has(other));
  }

  #addFields(route, fields) {
    const shape = shapeOf(route);
    this.#replies.set(shape, new Set([...(this.#replies.get(shape) ?? []), ...fields]));
  }
}

function fieldsOfExample(value) {
  if (Array.isArray(value)) return value.flatMap(fieldsOfExample);
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([name, child]) => under(name, fieldsOfExample(child)));
}

function fieldsOfSchema(schema, named, depth = 0) {
  if (!schema || depth === MAX_DEPTH) return [];
  if (schema.$ref) return fieldsOfSchema(named[schema.$ref.split('/').at(-1)], named, depth);
  if (schema.items) return fieldsOfSchema(schema.items, named, depth);
  return Object.entries(schema.properties ?? {}).flatMap(([name, child]) =>
    under(name, fieldsOfSchema(child, named, depth + 1)),
  );
}

const under = (name, fields) => [name, ...fields.map((field) => `${name}.${field}`)];
