// Multinomial logistic regression: the weights under which the right options of each example are the most likely.

const STEPS = 100;
const LEARNING_RATE = 0.4;
const NEGLIGIBLE = 0.1;

/** An example is `{ options, weight }`, and an option `{ features, isRight }`. `l2Penalty` pulls each weight towards 0. */
export function fit(examples, l2Penalty) {
  const names = [
    ...new Set(examples.flatMap(({ options }) => options.flatMap(({ features }) => Object.keys(features)))),
  ].sort();
  const indexes = new Map(names.map((name, at) => [name, at]));
  const packed = examples.map(({ options, weight = 1 }) => ({
    weight,
    options: options.map(({ features, isRight }) => ({
      isRight,
      at: Int32Array.from(Object.keys(features), (name) => indexes.get(name)),
      values: Float64Array.from(Object.values(features)),
    })),
  }));

  // AdaGrad, with momentum.
  const [weights, squares, momentum] = [0, 0, 0].map(() => new Float64Array(names.length));
  for (let step = 0; step < STEPS; step++) {
    const gradient = weights.map((weight) => -l2Penalty * weight);
    for (const example of packed) addGradient(gradient, example, weights);
    gradient.forEach((value, at) => {
      squares[at] += value ** 2;
      momentum[at] = 0.85 * momentum[at] + (LEARNING_RATE * value) / Math.sqrt(squares[at] + 1e-9);
      weights[at] += momentum[at];
    });
  }
  const fitted = names.map((name, at) => [name, Number(weights[at].toFixed(2))]);
  return Object.fromEntries(fitted.filter(([, weight]) => Math.abs(weight) >= NEGLIGIBLE));
}

function addGradient(gradient, { options, weight }, weights) {
  const odds = options.map(({ at, values }) => {
    let score = 0;
    for (let n = 0; n < at.length; n++) score += weights[at[n]] * values[n];
    return Math.exp(score);
  });
  const all = odds.reduce((sum, value) => sum + value);
  const right = odds.reduce((sum, value, n) => sum + (options[n].isRight ? value : 0), 0);
  options.forEach(({ at, values, isRight }, option) => {
    const pull = weight * odds[option] * ((isRight ? 1 / right : 0) - 1 / all);
    for (let n = 0; n < at.length; n++) gradient[at[n]] += pull * values[n];
  });
}
