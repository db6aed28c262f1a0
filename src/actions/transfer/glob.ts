// Glob libraries build a regular expression, which a short pattern such as `{,}{,}{,}…` keeps backtracking for years.
// Here each piece of the pattern is applied once, to all the places in the name that the pieces before it can reach.

/** Takes places in ascending order, and gives them so. */
type GlobStep = (name: string[], places: number[]) => number[];

const PIECE = /\\.|(?<![^/{,])\*\*(?:\/|$)|\*+|\[[!^]?[^[\]]+\]|./gsu;

/** Knows `*`, `**`, `?`, `[a-z]`, `[!a-z]`, `{a,b}`, a backslash before any of these, and `!` before the whole. */
export function globMatcher(pattern: string): (name: string) => boolean {
  const isNegated = pattern.startsWith('!');
  const step = sequence(pattern.replace(/^!?(\.\/)?/, '').match(PIECE) ?? [], false);
  return (name) => {
    const characters = [...name];
    return step(characters, [0]).includes(characters.length) !== isNegated;
  };
}

/** Uses `pieces` up, inside braces as far as the end of one choice. */
function sequence(pieces: string[], inBraces: boolean): GlobStep {
  const steps: GlobStep[] = [];
  while (pieces.length > 0 && !(inBraces && (pieces[0] === ',' || pieces[0] === '}'))) {
    const piece = pieces.shift()!;
    steps.push(piece === '{' && pieces.includes('}') ? choice(pieces) : stepFor(piece));
  }
  return (name, places) => steps.reduce((reached, step) => step(name, reached), places);
}

function choice(pieces: string[]): GlobStep {
  const options = [sequence(pieces, true)];
  while (pieces.shift() === ',') options.push(sequence(pieces, true));
  return (name, places) => [...new Set(options.flatMap((option) => option(name, places)))].sort((a, b) => a - b);
}

function stepFor(piece: string): GlobStep {
  if (piece.startsWith('*')) return wildcard(piece);
  const accepts = testFor(piece);
  return (name, places) =>
    places.filter((place) => place < name.length && accepts(name[place]!)).map((place) => place + 1);
}

function wildcard(piece: string): GlobStep {
  const [takesFolders, endsAtFolder] = [piece === '**' || piece === '**/', piece === '**/'];
  return (name, places) => {
    const starts = new Set(places);
    const reached: number[] = [];
    for (let place = 0, isOpen = false; place <= name.length; place++) {
      const followsSlash = name[place - 1] === '/';
      isOpen = starts.has(place) || (isOpen && (takesFolders || !followsSlash));
      if (starts.has(place) || (isOpen && (!endsAtFolder || followsSlash))) reached.push(place);
    }
    return reached;
  };
}

function testFor(piece: string): (character: string) => boolean {
  if (piece === '?') return (character) => character !== '/';
  const [, negation, members] = /^\[([!^]?)(.+)\]$/su.exec(piece) ?? [];
  const literal = piece.replace(/^\\(?=.)/s, '');
  if (!members) return (character) => character === literal;
  const ranges = [...members.matchAll(/(.)(?:-(.))?/gsu)];
  return (character) =>
    character !== '/' && ranges.some(([, from = '', to = from]) => from <= character && character <= to) === !negation;
}
