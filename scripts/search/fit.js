// Fits src/search/weights.ts to the tuning phrasings. Run it after changing the features that search weighs.
// With --cross-validate it writes nothing, and prints how each fifth of them does under weights fitted to the rest.
import { writeFileSync } from 'node:fs';
import { format, resolveConfig } from 'prettier';
import { actions, source } from '../catalogue/source.js';
import { figuresOf, phrasings } from './phrasings.js';
import { fit } from './regression.js';

const FILE = 'src/search/weights.ts';
const FOLDS = 5;

/** The right action is weighed against so many of its nearest rivals. */
const RIVALS = 20;

/** To miss that nothing fits is worse than to doubt a right answer, which is still shown. */
const NONE_WEIGHT = 15;

const index = new source.ActionIndex(source.indexData(actions));
const { tasks, none } = phrasings('tuning');
const searched = [...tasks, ...none.map((query) => ({ query }))].map(({ query, right }) => ({
  query,
  right,
  ranked: index.search(query).filter(({ id }, rank) => rank < RIVALS || right?.includes(id)),
}));

/** Search uses them from then on. */
function replace(weights, fitted) {
  for (const name in weights) delete weights[name];
  Object.assign(weights, fitted);
}

function fitTo(examples) {
  const choices = examples
    .map(({ ranked, right }) => ({
      options: ranked.map(({ id, features }) => ({ features, isRight: right?.includes(id) })),
    }))
    .filter(({ options }) => options.some(({ isRight }) => isRight));
  replace(source.RANKING, fit(choices, 1));

  // Doubts are about the best action under the new ranking.
  const verdicts = examples.flatMap(({ ranked, right }) => {
    const [best] = ranked
      .filter((match) => match.mayComeFirst())
      .map((match) => ({ ...match, score: source.weigh(match.features, source.RANKING) }))
      .sort((a, b) => b.score - a.score);
    if (!best || (right && !right.includes(best.id))) return [];
    const options = [
      { features: best.doubts(), isRight: !right },
      { features: {}, isRight: Boolean(right) },
    ];
    return { options, weight: right ? 1 : NONE_WEIGHT };
  });
  replace(source.DOUBT, fit(verdicts, 3));
}

async function crossValidate() {
  const answers = new Map();
  for (let fold = 0; fold < FOLDS; fold++) {
    fitTo(searched.filter((_, at) => at % FOLDS !== fold));
    for (const { query } of searched.filter((_, at) => at % FOLDS === fold)) {
      const shown = await source.choose(index.search(query), 5, (match) => match);
      // The verdict is taken now, under this fold's weights.
      const fits = shown[0]?.fits();
      answers.set(
        query,
        shown.map(({ id }) => ({ id, fits: () => fits })),
      );
    }
  }
  console.log(await figuresOf({ tasks, none }, (query) => answers.get(query)));
}

async function write() {
  fitTo(searched);
  const text = `// Written by \`npm run search:fit\`, from the tuning phrasings in test/search.

/** What each feature of evidence.ts adds to an action's score. */
export const RANKING: Readonly<Record<string, number>> = ${JSON.stringify(source.RANKING)};

/** What each feature of doubt.ts adds. From a sum of 0, nothing fits. */
export const DOUBT: Readonly<Record<string, number>> = ${JSON.stringify(source.DOUBT)};
`;
  writeFileSync(FILE, await format(text, { ...(await resolveConfig(FILE)), filepath: FILE }));
}

await (process.argv.includes('--cross-validate') ? crossValidate() : write());
