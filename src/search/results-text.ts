// Search results as the text that a model reads.
import type { Schema } from '../core/action/input/schema.js';
import type { SearchResult } from './search-results.js';

export function searchResultsText(results: readonly SearchResult[]): string {
  if (results.length === 0) return 'No action matches.';
  return [
    ...(results[0]!.low_confidence ? ['No action seems to fit. These are the nearest.'] : []),
    'Run each with the tool in its heading. Parameters are text unless typed; * is required.',
    ...results.map(entry),
  ].join('\n\n');
}

function entry(result: SearchResult): string {
  const marks = [
    result.run_with,
    `score ${result.score}`,
    result.destructive && 'destructive',
    result.low_confidence && 'low confidence',
    result.partial && 'partial',
  ];
  const params = result.input_schema ? members(result.input_schema) : result.required_params.map((name) => `${name}*`);
  return [
    `## ${result.id} (${marks.filter(Boolean).join(', ')})`,
    result.description,
    `params: ${params.join(', ') || 'none'}`,
    ...(result.other_params ? [`also: ${result.other_params.join(', ')}`] : []),
    ...(result.example ? [`example: ${JSON.stringify(result.example.arguments)}`] : []),
    ...(result.explanation ? [`matched: ${result.explanation}`] : []),
  ].join('\n');
}

function members({ properties = {}, required = [] }: Schema): string[] {
  return Object.entries(properties).map(([name, schema]) => {
    const type = typeText(schema);
    const remarks = [schema.description, ...constraintsOf(schema), ...constraintsOf(schema.items)].filter(Boolean);
    const description = remarks.length > 0 ? ` (${remarks.join('; ')})` : '';
    return `${name}${required.includes(name) ? '*' : ''}${type === 'string' ? '' : `: ${type}`}${description}`;
  });
}

const CONSTRAINTS = ['format', 'pattern', 'minLength', 'maxLength', 'minItems', 'maxItems'] as const;

function constraintsOf(schema: Schema | undefined): string[] {
  return CONSTRAINTS.flatMap((name) => (schema?.[name] === undefined ? [] : `${name} ${schema[name]}`));
}

function typeText(schema: Schema): string {
  const { type, enum: choices, items, properties, minimum, maximum } = schema;
  if (choices) return choices.join('|');
  if (items) return `[${typeText(items)}]`;
  if (properties) return `{${members(schema).join(', ')}}`;
  return minimum === undefined && maximum === undefined ? type : `${type} ${minimum ?? ''}..${maximum ?? ''}`;
}
