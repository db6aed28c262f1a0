// Search results: the best in full, and the others with just enough to choose and to call them.
import { type Action, metaToolOf } from '../core/action/action.js';
import { EXECUTE_TOOL, runningTools, toolName } from '../core/action/names.js';
import { type Schema, schemaOf } from '../core/action/input/schema.js';
import type { JsonObject } from '../core/common/json.js';
import type { Match } from './action-index.js';
import type { Settings } from '../core/common/settings.js';

/** Characters of whole schemas in one answer, some 500 tokens. The first result's is always whole. */
const SCHEMA_BUDGET = 2000;

/** Later results are there to be read through, so that 50 of them fit one answer. */
const RESULTS_WITH_SCHEMA = 10;

/** They mean the same for every action that has them, so only the first result spells them out. */
const COMMON_PARAMS = ['page', 'per_page', 'after', 'max_rows', 'count_by', 'fields'];

export interface SearchResult {
  id: string;
  /** On the meta surface. */
  tool: string;
  run_with: string;
  domain: string;
  action: string;
  description: string;
  destructive: boolean;
  score: number;
  required_params: string[];
  input_schema?: Schema;
  /** Optional parameters are left out of the schema. */
  partial?: true;
  /** Their names, which are mostly enough to use them. */
  other_params?: string[];
  example?: { tool: string; arguments: JsonObject };
  low_confidence?: true;
  explanation?: string;
}

/** A match, with its action as the caller is offered it. */
interface Offer {
  readonly match: Match;
  readonly action: Action;
}

export function searchResults(offers: readonly Offer[], settings: Settings, explain: boolean): SearchResult[] {
  let budget = SCHEMA_BUDGET;
  // Where nothing fits, the later results are there to be ruled out, which takes no optional parameters.
  const fits = offers[0]?.match.fits();
  return offers.map(({ match, action }, rank) => {
    const whole = schemaOf(action, settings);
    const own = rank === 0 ? whole : withOnly(whole, (name) => !COMMON_PARAMS.includes(name));
    budget -= JSON.stringify(own).length;
    const schema = rank === 0 || (fits && budget >= 0) ? own : requiredPart(whole, action);
    const hasSchema = rank < RESULTS_WITH_SCHEMA;
    return {
      id: action.id,
      tool: toolName(metaToolOf(action), settings),
      run_with: toolFor(action, settings),
      domain: action.domain,
      action: action.name,
      description: action.description,
      destructive: action.kind === 'destructive',
      score: Math.round(match.score * 10) / 10,
      required_params: whole.required ?? [],
      ...(hasSchema && { input_schema: schema }),
      ...((schema !== whole || !hasSchema) && { partial: true }),
      ...(schema !== whole &&
        hasSchema && { other_params: namesIn(whole).filter((name) => !namesIn(schema).includes(name)) }),
      ...(rank === 0 && { example: exampleFor(action, requiredPart(whole, action), settings) }),
      ...(rank === 0 && !fits && { low_confidence: true }),
      ...(explain && { explanation: match.explain() }),
    };
  });
}

function toolFor({ kind }: Action, settings: Settings): string {
  return (kind === 'read' && runningTools(settings).read) || toolName(EXECUTE_TOOL, settings);
}

const namesIn = ({ properties = {} }: Schema): string[] => Object.keys(properties);

/** With the first of each set of parameters of which one is needed. */
function requiredPart(schema: Schema, { exactlyOne = [], atLeastOne = [] }: Action): Schema {
  const needed = [...(schema.required ?? []), ...[...exactlyOne, ...atLeastOne].map(([first]) => first)];
  return withOnly(schema, (name) => needed.includes(name));
}

function withOnly(schema: Schema, isKept: (name: string) => boolean): Schema {
  const all = Object.entries(schema.properties ?? {});
  const kept = all.filter(([name]) => isKept(name) || schema.required?.includes(name));
  return kept.length === all.length ? schema : { ...schema, properties: Object.fromEntries(kept) };
}

/** It never holds `confirm`, which only the user can give. */
function exampleFor(action: Action, schema: Schema, settings: Settings): SearchResult['example'] {
  const params = Object.entries(schema.properties ?? {}).map(([name, member]): [string, unknown] => [
    name,
    action.params[name]?.spec.example ?? placeholder(name, member),
  ]);
  return { tool: toolFor(action, settings), arguments: { action: action.id, params: Object.fromEntries(params) } };
}

function placeholder(
  name: string,
  { type, enum: choices, items, properties = {}, required, minimum }: Schema,
): unknown {
  if (items) return [placeholder(name, items)];
  if (type === 'string') return choices?.[0] ?? `<${name}>`;
  if (type !== 'object') return type === 'boolean' ? true : (minimum ?? 1);
  const members = Object.entries(properties).filter(([member]) => required?.includes(member) ?? true);
  return Object.fromEntries(members.map(([member, schema]) => [member, placeholder(member, schema)]));
}
