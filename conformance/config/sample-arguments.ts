import { type Json, objectOf } from '../wire/messages.js';

const BLANKS: Record<string, unknown> = { string: '', boolean: false, array: [], object: {} };

/** The arguments that are required or have a default, each with the likeliest value that its schema gives. */
export function sampleArguments({ properties, required }: Json): Json {
  const fields = Object.entries(objectOf(properties)).flatMap(([name, field]): [string, unknown][] => {
    const schema = objectOf(field);
    const hasDefault = schema.default !== undefined && schema.default !== null;
    return hasDefault || [required].flat().includes(name) ? [[name, sampleValue(schema)]] : [];
  });
  return Object.fromEntries(fields);
}

function sampleValue(schema: Json): unknown {
  const [example, choice, type] = [schema.examples, schema.enum, schema.type].map((list): unknown => [list].flat()[0]);
  const byType = type === 'number' || type === 'integer' ? sampleNumber(schema) : BLANKS[String(type)];
  return schema.default ?? example ?? choice ?? byType ?? null;
}

/** 1, or the allowed number nearest to it. A bound is no example: zod gives each integer the whole safe range. */
function sampleNumber(schema: Json): number {
  const bound = (keyword: string, none: number): number => {
    const value = schema[keyword];
    return typeof value === 'number' ? value : none;
  };
  const [above, below] = [bound('exclusiveMinimum', -Infinity), bound('exclusiveMaximum', Infinity)];
  const [least, most] = [Math.max(bound('minimum', -Infinity), above), Math.min(bound('maximum', Infinity), below)];
  const isAllowed = (value: number): boolean => value >= least && value <= most && value > above && value < below;
  const nearest = Math.min(Math.max(1, least), most);
  return [nearest, nearest + 1, nearest - 1, (least + most) / 2].find(isAllowed) ?? nearest;
}
