import { choice, type Param } from '../../core/action/index.js';

export const direction = choice(['asc', 'desc']);

export function sorting(...orders: string[]): { order_by: Param<string, false>; sort: typeof direction } {
  return { order_by: choice(orders), sort: direction };
}
