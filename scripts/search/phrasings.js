// The model-labelled phrasings in test/search, and how a search does on them.
import { readFileSync } from 'node:fs';

const linesOf = (file) => readFileSync(`test/search/${file}`, 'utf8').trim().split('\n');

/** `<set>.tsv` has a query, a tab and the ids that are right. `<set>-none.txt` has queries that no action fits. */
export function phrasings(set) {
  const rows = linesOf(`${set}.tsv`).map((line) => line.split('\t'));
  return {
    tasks: rows.map(([query, right]) => ({ query, right: right.split(',').map((id) => id.trim()) })),
    none: linesOf(`${set}-none.txt`),
  };
}

/** Shares from 0 to 1. `shownFor` gives the five matches that find would show. */
export async function figuresOf({ tasks, none }, shownFor) {
  const answer = async (query, right = []) => {
    const shown = await shownFor(query);
    return { rank: shown.findIndex(({ id }) => right.includes(id)), fits: shown[0]?.fits() ?? false };
  };
  const answers = await Promise.all(tasks.map(({ query, right }) => answer(query, right)));
  const refusals = await Promise.all(none.map((query) => answer(query)));
  const share = (all, holds) => Number((all.filter(holds).length / all.length).toFixed(3));
  const first = answers.filter(({ rank }) => rank === 0);
  return {
    first: share(answers, ({ rank }) => rank === 0),
    inFive: share(answers, ({ rank }) => rank >= 0),
    saysNothingFits: share(refusals, ({ fits }) => !fits),
    doubtsRightAnswer: share(first, ({ fits }) => !fits),
  };
}
