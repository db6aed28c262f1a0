/** Those who ask for one key while its work is under way share that work. Nothing is kept once it has ended. */
export class SingleFlight<Value> {
  private readonly underWay = new Map<string, Promise<Value>>();

  run(key: string, work: () => Promise<Value>): Promise<Value> {
    const result = this.underWay.get(key) ?? work().finally(() => this.underWay.delete(key));
    this.underWay.set(key, result);
    return result;
  }

  /** Resolves once all that is under way now has ended, either way. */
  async settled(): Promise<void> {
    await Promise.allSettled(this.underWay.values());
  }
}
