import { Injectable, UseFilters, UseGuards, UseInterceptors, UsePipes } from '@nestjs/common';
import { type Call, McpAction, McpWizard, ProtectActions, type WizardDefinition } from 'nestjs-gitlab-mcp';
import { type Observable, of } from 'rxjs';
import { Roles } from './auth';
import { BackorderFilter, FrozenGuard, OutOfStock, SignedInterceptor, UpperSkuPipe } from './enhancers';
import { Customer, Item, Line, OrderDto } from './order.dto';

const read = (id: string) => ({ id, kind: 'read' as const, description: `Runs ${id}.` });
const write = (id: string) => ({ ...read(id), kind: 'write' as const });

@Injectable()
export class ShopActions {
  purges = 0;

  @Roles('admin')
  @McpAction(write('shop.purge'))
  purge(): object {
    return { purges: ++this.purges };
  }

  @McpAction(read('shop.customer'))
  customer(): Customer {
    return new Customer();
  }

  @McpAction(read('shop.stock'))
  stock(): Observable<object> {
    return of({ left: 2 }, { left: 1 });
  }

  @McpAction({ ...write('shop.order'), input: OrderDto, standalone: true, tool: 'shop_order' })
  order({ lines }: OrderDto): object {
    return { lines: lines.filter((line) => line instanceof Line).length };
  }

  @McpAction(read('shop.slow'))
  async slow(_input: object, call: Call): Promise<object> {
    await call.pause(60);
    return { done: true };
  }

  @McpAction(write('shop.reserve'))
  reserve(): object {
    throw new OutOfStock('tea');
  }

  @UseFilters(BackorderFilter)
  @McpAction(write('shop.backorder'))
  backorder(): object {
    throw new OutOfStock('tea');
  }

  @UseGuards(FrozenGuard)
  @McpAction(write('shop.reprice'))
  reprice(): object {
    return { repriced: true };
  }

  @UsePipes(UpperSkuPipe)
  @UseInterceptors(SignedInterceptor)
  @McpAction({ ...read('shop.label'), input: Item })
  label({ sku }: Item): object {
    return { sku };
  }

  @McpAction({ ...write('shop.restock'), input: Item })
  restock({ sku }: Item, call: Call): object {
    for (const done of [1, 2]) call.progress.report({ progress: done, total: 2, message: `Shelved box ${done}` });
    return { sku };
  }
}

@Roles('admin')
@Injectable()
export class AdminActions {
  @McpAction(read('shop.takings'))
  takings(): object {
    return { takings: 12 };
  }

  @McpWizard()
  restock(): WizardDefinition {
    return {
      id: 'interactive.restock',
      description: 'Ask what to restock, then restock it.',
      phases: [{ message: 'Choosing', fields: { sku: { type: 'string', description: 'What?', required: true } } }],
      summary: ({ sku }) => `Restock ${sku}?`,
      creates: 'shop.restock',
      messages: { confirming: 'Confirming', creating: 'Restocking', created: 'Restocked' },
    };
  }
}

@ProtectActions('issue.create')
@Roles('admin')
export class OnlyAdminsFileIssues {}
