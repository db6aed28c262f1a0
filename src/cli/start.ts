// Decorators need this loaded first, and in a split bundle only a dynamic import keeps that order.
import 'reflect-metadata';

export async function start(args: string[]): Promise<void> {
  const { run } = await import('./run.js');
  await run(args);
}
