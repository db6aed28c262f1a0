// From a file and a line to the `position` that GitLab wants for an inline comment.
import { createHash } from 'node:crypto';
import {
  ActionError,
  choice,
  freeForm,
  type InputOf,
  integer,
  type JsonObject,
  object,
  text,
} from '../../core/action/index.js';
import type { ChangedFile, Changes } from './changes.js';
import { isWithheld } from './withheld.js';
import { type DiffLine, locate, type Side } from './hunks.js';

export const placeParams = {
  file: text('Path of a changed file').notSent(),
  line: integer('In the new file; -7 is line 7 of the old. Left out, the comment is on the whole file').notSent(),
  end_line: integer('Last line of a range').notSent(),
  side: choice(['new', 'old'], 'old counts both lines in the old file').notSent(),
};

const positionMembers = {
  base_sha: text(),
  start_sha: text(),
  head_sha: text(),
  position_type: choice(['text', 'image', 'file']),
  old_path: text(),
  new_path: text(),
  old_line: integer(),
  new_line: integer(),
  line_range: freeForm(),
  width: integer(),
  height: integer(),
  x: integer(),
  y: integer(),
};

export const inlineParams = {
  ...placeParams,
  position: object(positionMembers, "GitLab's own form, in place of file and line"),
};

export type DiffLocation = InputOf<typeof placeParams>;

/** Where a comment goes. GitLab shows a comment on a range below its last line. */
export interface Anchor {
  readonly file: ChangedFile;
  readonly first?: DiffLine;
  readonly last?: DiffLine;
}

/** The position that `inlineParams` ask for, if any. */
export async function inlinePosition(
  { position: given, ...place }: InputOf<typeof inlineParams>,
  readChanges: () => Promise<Changes>,
): Promise<JsonObject | undefined> {
  if (place.file === undefined && (place.line ?? place.end_line) !== undefined)
    throw new ActionError('input', 'A line needs its file. Give file too.');
  const name = place.file ?? given?.new_path ?? given?.old_path;
  if (name === undefined) {
    if (given)
      throw new ActionError('input', 'position needs new_path or old_path. Or give file and line in its place.');
    return undefined;
  }
  const changes = await readChanges();
  if (!given) return positionOf(await anchorOf(changes, name, place), changes);

  // An image has no lines to check, and another version of the diff is not the one that was read.
  const isOtherVersion = given.head_sha !== undefined && !changes.refs.head_sha.startsWith(given.head_sha);
  if (given.position_type === 'image' || isOtherVersion)
    return { ...changes.refs, position_type: 'text', old_path: name, new_path: name, ...given };
  const line = given.new_line || (given.old_line ? -given.old_line : undefined);
  const position = positionOf(await anchorOf(changes, name, { line }), changes);
  return given.line_range ? { ...position, line_range: given.line_range } : position;
}

/** Checks the place against the diff. */
export async function anchorOf(
  changes: Changes,
  name: string,
  { line, end_line, side }: DiffLocation,
): Promise<Anchor> {
  const file = await changes.file(name, (line ?? 0) < 0 ? 'old' : (side ?? 'new'));
  if (line === undefined) {
    if (end_line !== undefined) throw new ActionError('input', 'end_line needs line, the first of the range.');
    if (await changes.call.gitlabHas({ version: '16.4' })) return { file };
    throw new ActionError('input', 'A comment on a whole file needs GitLab 16.4 or later. Give a line.');
  }
  const first = await lineOf(changes, file, line, side);
  const last = end_line === undefined ? first : await lineOf(changes, file, end_line, side);
  if (last.old < first.old || last.new < first.new)
    throw new ActionError('input', `In ${file.new_path}, end_line ${end_line} comes before line ${line}.`);
  return { file, first, last };
}

export function positionOf({ file, first, last }: Anchor, { refs }: Pick<Changes, 'refs'>): JsonObject {
  const paths = { ...refs, old_path: file.old_path, new_path: file.new_path };
  if (!first || !last) return { ...paths, position_type: 'file' };
  const isRange = first.old !== last.old || first.new !== last.new;
  return {
    ...paths,
    position_type: 'text',
    ...numbersOf(last),
    ...(isRange && { line_range: { start: rangeEnd(file, first), end: rangeEnd(file, last) } }),
  };
}

async function lineOf(changes: Changes, file: ChangedFile, given: number, givenSide?: Side): Promise<DiffLine> {
  const hunks = await changes.hunks(file);
  if (hunks.length === 0) {
    const cause = isWithheld(file) ? 'GitLab withholds its diff' : 'it is binary, or none of its lines changed';
    throw new ActionError(
      'input',
      `No line of ${file.new_path} can take a comment: ${cause}. Leave out line to comment on the file.`,
    );
  }
  const side = given < 0 ? 'old' : (givenSide ?? (file.deleted_file ? 'old' : 'new'));
  const number = Math.abs(given);
  const line = locate(hunks, side, number);
  const isWhole = file.new_file || file.deleted_file;
  if (number > 0 && (!line.afterHunks || (!isWhole && line.new <= (await changes.lineCount(file))))) return line;
  throw new ActionError(
    'input',
    `The ${side} version of ${file.new_path} has no line ${number}. Take the number from the diff.`,
  );
}

function numbersOf(line: DiffLine): JsonObject {
  return { ...(line.sign !== '+' && { old_line: line.old }), ...(line.sign !== '-' && { new_line: line.new }) };
}

function rangeEnd(file: ChangedFile, line: DiffLine): JsonObject {
  const line_code = `${createHash('sha1').update(file.new_path).digest('hex')}_${line.old}_${line.new}`;
  return { line_code, type: line.sign === '+' ? 'new' : 'old', ...numbersOf(line) };
}
