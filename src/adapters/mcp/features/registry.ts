/** The resources or prompts of one server: the built-in ones, which load at first use, and those that others add. */
export abstract class Registry<Entry> {
  protected readonly added: Entry[] = [];
  private builtIn?: Promise<Entry[]>;

  /** For another feature or an application. It replaces a built-in one with the same key. */
  add(entry: Entry): void {
    this.added.push(entry);
  }

  /** Those that are on. */
  async offered(): Promise<Entry[]> {
    const offered: Entry[] = [];
    for (const entry of await this.all()) if (await this.isOn(entry)) offered.push(entry);
    return offered;
  }

  protected async all(): Promise<Entry[]> {
    const builtIn = await (this.builtIn ??= this.loadBuiltIn());
    const replaced = new Set(this.added.map((entry) => this.keyOf(entry)));
    return [...this.added, ...builtIn.filter((entry) => !replaced.has(this.keyOf(entry)))];
  }

  protected abstract keyOf(entry: Entry): string;
  protected abstract isOn(entry: Entry): Promise<boolean>;
  protected abstract loadBuiltIn(): Promise<Entry[]>;
}
