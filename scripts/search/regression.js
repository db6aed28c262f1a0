// Multinomial logistic regression: the weights under which the right options of each example are the most likely.

const STEPS = 100;
const RATE = 0.4;
const NEGLIGIBLE = 0.1;

/** An example is `{ options, weight }`, and an option `{ signs, isRight }`. `shrink` pulls each weight towards 0. */
export function fit(examples, shrink) {
  const names = [
    ...new Set(examples.flatMap(({ options }) => options.flatMap(({ signs }) => Object.keys(signs)))),
  ].sort();
  const places = new Map(names.map((name, at) => [name, at]));
  const packed = examples.map(({ options, weight = 1 }) => ({
    weight,
    options: options.map(({ signs, isRight }) => ({
      isRight,
      at: Int32Array.from(Object.keys(signs), (name) => places.get(name)),
      values: Float64Array.from(Object.values(signs)),
    })),
  }));

  // AdaGrad, with momentum.
  const [weights, squares, speed] = [0, 0, 0].map(() => new Float64Array(names.length));
  for (let step = 0; step < STEPS; step++) {
    const slope = weights.map((weight) => -shrink * weight);
    for (const example of packed) addSlope(slope, example, weights);
    slope.forEach((value, at) => {
      squares[at] += value ** 2;
      speed[at] = 0.85 * speed[at] + (RATE * value) / Math.sqrt(squares[at] + 1e-9);
      weights[at] += speed[at];
    });
  }
  const fitted = names.map((name, at) => [name, Number(weights[at].toFixed(2))]);
  return Object.fromEntries(fitted.filter(([, weight]) => Math.abs(weight) >= NEGLIGIBLE));
}

function addSlope(slope, { options, weight }, weights) {
  const odds = options.map(({ at, values }) => {
    let score = 0;
    for (let n = 0; n < at.length; n++) score += weights[at[n]] * values[n];
    return Math.exp(score);
  });
  const all = odds.reduce((sum, value) => sum + value);
  const right = odds.reduce((sum, value, n) => sum + (options[n].isRight ? value : 0), 0);
  options.forEach(({ at, values, isRight }, option) => {
    const pull = weight * odds[option] * ((isRight ? 1 / right : 0) - 1 / all);
    for (let n = 0; n < at.length; n++) slope[at[n]] += pull * values[n];
  });
}
