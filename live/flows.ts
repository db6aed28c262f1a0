import { codeFlows } from './flows/code.js';
import { deliveryFlows } from './flows/delivery.js';
import { planningFlows } from './flows/planning.js';
import type { Flow } from './flow.js';

/** The pipeline comes last, so that the others start none. */
export const FLOWS: Flow[] = [...codeFlows, ...planningFlows, ...deliveryFlows];
