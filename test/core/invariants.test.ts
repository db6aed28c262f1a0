import fc from 'fast-check';
import { path } from '../../src/core/gitlab/path.js';
import { ActionError } from '../../src/core/common/errors.js';
import { choice, commaList, flag, inIssue, integer, list, object, text } from '../../src/core/action/input/params.js';
import { readLinks } from '../../src/core/action/input/links.js';
import { readInput } from '../../src/core/action/input/read-input.js';
import { ByteSeries } from '../../src/core/progress/byte-series.js';
import { Reporter } from '../../src/core/progress/reporter.js';

fc.configureGlobal({ seed: 20_270_102, numRuns: 300 });

describe('progress', () => {
  const amount = fc.oneof(fc.integer({ min: -2, max: 20 }), fc.double());
  const step = fc.oneof(
    { weight: 10, arbitrary: fc.record({ progress: amount, total: fc.option(amount, { nil: undefined }) }) },
    fc.constantFrom('cancel', 'finish'),
  );
  const failures = { none: () => {}, rejects: () => Promise.reject(new Error('gone')), throws: () => JSON.parse('') };

  it('keeps its rules under any interleaving of report, cancel and finish, whatever the sink does', () => {
    fc.assert(
      fc.property(fc.array(step, { maxLength: 30 }), fc.constantFrom(...Object.values(failures)), (steps, fail) => {
        const [sent, expected, cancel] = [[], [], new AbortController()];
        const reporter = new Reporter({ send: (frame) => (sent.push(frame), fail()) }, cancel.signal, { write() {} });
        let isOver = false;
        for (const next of steps) {
          if (next === 'cancel') cancel.abort();
          else if (next === 'finish') reporter.close();
          else reporter.report(next);
          if (typeof next === 'string') isOver = true;
          else if (
            !isOver &&
            [next.progress, next.total ?? 0].every(Number.isFinite) &&
            next.progress <= (next.total ?? Infinity)
          ) {
            if (expected.every(({ progress }) => progress < next.progress)) expected.push(next);
          }
        }
        expect(sent).toEqual(expected);
      }),
    );
  });

  it('gives the same byte series however the bytes are chunked, and only the last frame is at the full size', () => {
    const series = (chunks, total) => {
      const frames = [];
      const bytes = new ByteSeries({ report: (frame) => frames.push(frame) }, String, total);
      chunks.forEach((chunk) => bytes.add(chunk));
      bytes.close('done');
      return frames;
    };
    fc.assert(
      fc.property(fc.array(fc.oneof(fc.nat(3_000_000), fc.constant(65_536))), fc.boolean(), (chunks, isKnown) => {
        const size = chunks.reduce((sum, chunk) => sum + chunk, 0);
        const frames = series(chunks, isKnown ? size : undefined);
        expect(frames).toEqual(series([size], isKnown ? size : undefined));
        expect(frames.filter(({ progress }) => progress >= size).map(({ message }) => message)).toEqual(['done']);
      }),
    );
  });
});

describe('the normaliser', () => {
  const params = {
    ...inIssue,
    title: text(),
    draft: flag(),
    state: choice(['opened', 'closed']),
    labels: commaList(),
    rows: list(object({ n: integer().required() })),
  };
  const settings: any = { gitlabUrl: 'https://gitlab.example.com' };
  const read = (given) => ({
    ...readInput(readLinks(given, { params } as any, settings).values, { params }, { settings, note() {} }),
  });
  const word = fc.stringMatching(/^[a-z]{1,8}$/);

  it('reads a value sent as text like the value itself', () => {
    const clean = fc.record({
      project_id: fc.array(word, { minLength: 2, maxLength: 4 }).map((parts) => `g${parts.join('/')}`),
      issue_iid: fc.integer({ min: 1 }),
      draft: fc.boolean(),
      state: fc.constantFrom('opened', 'closed'),
      labels: fc.array(word, { minLength: 1 }),
      rows: fc.array(fc.record({ n: fc.nat() })),
    });
    fc.assert(
      fc.property(clean, fc.boolean(), (input, asUrl) => {
        const where = asUrl
          ? { issue_iid: `https://gitlab.example.com/${input.project_id}/-/issues/${input.issue_iid}` }
          : { project_id: encodeURIComponent(input.project_id), issue_iid: `#${input.issue_iid}` };
        const typed = {
          ...where,
          title: null,
          draft: `${input.draft}`,
          state: input.state.toUpperCase(),
          labels: input.labels.join(' , '),
          rows: JSON.stringify(input.rows),
        };
        expect(read(typed)).toEqual(input);
      }),
    );
  });

  it('turns any JSON into an input error, or into input that it then leaves alone', () => {
    const names = fc.constantFrom(...Object.keys(params), '__proto__', 'constructor');
    const value = fc.oneof(fc.jsonValue(), fc.constant({ toString: 1 }), fc.constant([{ toString: 1 }]));
    fc.assert(
      fc.property(fc.dictionary(names, value, { maxKeys: 2 }), fc.constantFrom(1, 'a/b#1'), (given, issue_iid) => {
        let input;
        try {
          input = read({ project_id: 'a/b', issue_iid, ...given });
        } catch (error) {
          return expect(error).toBeInstanceOf(ActionError);
        }
        expect(read(input)).toEqual(input);
      }),
    );
  });
});

it('no value changes a route', () => {
  const piece = fc.constantFrom('.', '..', '/', '%2F', '%2e', '?', '#', '\\', 'a', ' ', '%', '\n');
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 4 }), (pieces) => {
      let built;
      try {
        built = path`/projects/${pieces.join('')}/issues`;
      } catch (error) {
        return expect(error).toBeInstanceOf(ActionError);
      }
      expect(new URL(built, 'http://localhost').href).toMatch(/^http:\/\/localhost\/projects\/[^/?#]+\/issues$/);
    }),
  );
});
