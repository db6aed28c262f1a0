import MiniSearch from 'minisearch';
import type { Action } from '../action.js';

export interface Match {
  readonly action: Action;
  readonly score: number;
}

export class ActionIndex {
  private readonly index = new MiniSearch<Action>({ fields: ['id', 'description', 'keywords'] });
  private readonly byId: Map<string, Action>;

  constructor(actions: readonly Action[]) {
    this.byId = new Map(actions.map((action) => [action.id, action]));
    this.index.addAll(actions);
  }

  search(query: string): Match[] {
    const hits = this.index.search(query, { fuzzy: 0.2, prefix: true, boost: { id: 2 } });
    return hits.map(({ id, score }) => ({ action: this.byId.get(id as string)!, score: Math.round(score) }));
  }
}
