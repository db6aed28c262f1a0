// Fits src/search/weights.ts to the tuning phrasings. Run it after changing the signs that search weighs.
import { writeFileSync } from 'node:fs';
import { format, resolveConfig } from 'prettier';
import { actions, source } from '../catalogue/source.js';
import { phrasings } from './phrasings.js';
import { fit } from './regression.js';

const FILE = 'src/search/weights.ts';

/** The right action is weighed against so many of its nearest rivals. */
const RIVALS = 25;

/** To miss that nothing fits is worse than to doubt a right answer, which is still shown. */
const NONE_WEIGHT = 15;

const index = new source.ActionIndex(source.indexData(actions));
const { tasks, none } = phrasings('tuning');
const searched = [...tasks, ...none.map((query) => ({ query }))].map(({ query, right }) => ({
  right,
  ranked: index.search(query).filter(({ id }, place) => place < RIVALS || right?.includes(id)),
}));

const ranking = fit(
  searched
    .map(({ ranked, right }) => ({ options: ranked.map(({ id, signs }) => ({ signs, isRight: right?.includes(id) })) }))
    .filter(({ options }) => options.some(({ isRight }) => isRight)),
  1,
);

// Doubts are about the best action under the new ranking.
Object.assign(source.RANKING, ranking);
const scoreOf = ({ signs }) => source.weigh(signs, ranking);
const verdicts = searched.flatMap(({ ranked, right }) => {
  const best = ranked.toSorted((a, b) => scoreOf(b) - scoreOf(a)).find((match) => match.mayComeFirst());
  if (!best || (right && !right.includes(best.id))) return [];
  const options = [
    { signs: best.doubts(), isRight: !right },
    { signs: {}, isRight: Boolean(right) },
  ];
  return { options, weight: right ? 1 : NONE_WEIGHT };
});

const text = `// Written by \`npm run search:fit\`, from the tuning phrasings in test/search.

/** What each sign of evidence.ts adds to an action's score. */
export const RANKING: Readonly<Record<string, number>> = ${JSON.stringify(ranking)};

/** What each sign of doubt.ts adds. From a sum of 0, nothing fits. */
export const DOUBT: Readonly<Record<string, number>> = ${JSON.stringify(fit(verdicts, 3))};
`;
writeFileSync(FILE, await format(text, { ...(await resolveConfig(FILE)), filepath: FILE }));
