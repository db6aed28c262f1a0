import { ActionError, defineAction, freeForm, list, listed, text } from '../../core/action/index.js';
import { checkItems, MAX_ITEMS } from './items.js';
import { numbersBy } from './numbers.js';
import { reportOf } from './report.js';
import { runItems } from './schedule.js';

export default [
  defineAction({
    id: 'batch.run',
    kind: 'write',
    delegates: true,
    confirms: true,
    description: `Run an action for each of up to ${MAX_ITEMS} items in one call, such as closing many issues. Reads too.`,
    keywords: 'bulk mass many multiple several every each loop all of these issues label',
    params: {
      action: text('The id of the action'),
      params: freeForm('Parameters for every item'),
      each: list(
        freeForm(),
        "Each item's own parameters, or its own {action, params}. Those on one object run in order",
      )
        .forExample([{ action: '<id>', params: { '<name>': '<value>' } }])
        .required(),
    },
    async run(input, call) {
      const items = await checkItems(input, call);
      const dangerous = numbersBy(items.map(({ action, isDangerous }) => (isDangerous ? [action.id] : [])));
      const named = [...dangerous].map(([id, { length }]) => `${id} ${length === 1 ? 'once' : `${length} times`}`);
      const dangers = new Set(items.flatMap((item) => item.dangers));
      const effects = [`run ${named.join(' and ')}, which may be irreversible`, ...dangers];
      if (named.length > 0) await call.confirm(listed(effects, 10, ', and '));

      const report = reportOf(items, await runItems(items, call), call);
      if (report.succeeded > 0) return report;
      const causes = report.failures?.map(({ items, error }) => `${items}: ${error}`) ?? [];
      throw new ActionError('failed', [`None of the ${items.length} items succeeded.`, ...causes].join('\n'));
    },
  }),
];
