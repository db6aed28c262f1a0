import type { JsonObject } from '../../common/json.js';
import type { Settings } from '../../common/settings.js';
import type { Requirement } from '../../gitlab/edition.js';
import type { PlaceKind } from '../../gitlab/footprint.js';
import type { Call } from '../call.js';

export type ValueType = 'string' | 'integer' | 'number' | 'boolean' | 'array' | 'object';

export interface ReadContext {
  readonly settings: Settings;
  note(text: string): void;
}

/** What the look-up of a name has. */
export interface NameContext {
  readonly call: Call;
  /** The call's checked input, with the place in which to look. */
  readonly input: JsonObject;
}

export interface ParamSpec {
  readonly type: ValueType;
  readonly description?: string;
  readonly required?: boolean;
  /** What search's example call gives it, where a value made from its type would mislead. */
  readonly example?: unknown;
  readonly enum?: readonly string[];
  readonly minimum?: number;
  readonly maximum?: number;
  /** Further JSON Schema keywords, which an input class checks by its own rules. */
  readonly keywords?: Readonly<Record<string, unknown>>;
  /** An array's elements. */
  readonly items?: Param;
  /** An object's members. Without them it is free-form. */
  readonly members?: Params;
  /** Checked at run time and not advertised. `expected` completes "<name> must ...". */
  readonly pattern?: { readonly regex: RegExp; readonly expected: string };
  /** An empty string is a value, which clears the field. Otherwise it counts as left out. */
  readonly keepsEmpty?: boolean;
  /** GitLab runs the quick actions in this text. */
  readonly runsQuickActions?: boolean;
  /** Words that are accepted in place of a number, in lower case. */
  readonly names?: ReadonlyMap<string, number>;
  /** What a value would do that needs confirmation, in words that follow "It would". */
  readonly danger?: (value: never) => string | false | undefined;
  /** With it, the call makes a credential that works on GitLab directly. */
  readonly grantsAccess?: boolean;
  /** What GitLab must have to take it, or to take one of the values in `onlyFor`. */
  readonly needs?: readonly (Requirement & { readonly onlyFor?: readonly unknown[] })[];
  /** Its value is never repeated in a preview or an error. */
  readonly secret?: boolean;
  /** The kind of place that its value names, for `--allowed-projects`. `false` where its name only suggests one. */
  readonly place?: PlaceKind | false;
  /** Accepts further spellings, once the value has its type. `undefined` leaves the parameter out. */
  readonly read?: (value: never, context: ReadContext, name: string) => unknown;
  /** Looks up the id that a name stands for, before the action runs. It shares its reads through `call.once`. */
  readonly resolve?: (value: never, context: NameContext) => Promise<unknown>;
  /** The parameter beside it that gets its resolved value. The action sees only that one. */
  readonly standsFor?: string;
  /** Text that may be an id, and so takes a number. */
  readonly takesId?: boolean;
  /** In this segment of its route, GitLab would read what follows a dot as a format, such as `.json`. */
  readonly escapesDots?: boolean;
  /** GitLab's name for it; `null` if it is not sent. */
  readonly sendAs?: string | null;
  /** The field of a write's reply that shows it, where no convention tells; `null` if it cannot be compared. */
  readonly repliedAs?: string | null;
  /** GitLab's form of the value. */
  readonly encode?: (value: never) => unknown;
}

/** One parameter: how it is advertised, read, checked and sent. Each method returns a changed copy. */
export class Param<Value = unknown, Required extends boolean = boolean> {
  declare readonly typeOnly: { value: Value; required: Required };

  constructor(readonly spec: ParamSpec) {}

  required(): Param<Value, true> {
    return new Param({ ...this.spec, required: true });
  }

  optional(): Param<Value, false> {
    return new Param({ ...this.spec, required: false });
  }

  described(description: string): Param<Value, Required> {
    return this.with({ description });
  }

  forExample(example: unknown): Param<Value, Required> {
    return this.with({ example });
  }

  matching(regex: RegExp, expected: string): Param<Value, Required> {
    return this.with({ pattern: { regex, expected } });
  }

  keepingEmpty(): Param<Value, Required> {
    return this.with({ keepsEmpty: true });
  }

  named(numbers: Readonly<Record<string, number>>): Param<Value, Required> {
    return this.with({ names: new Map(Object.entries(numbers)) });
  }

  confirming(danger: (value: Value) => string | false | undefined): Param<Value, Required> {
    return this.with({ danger });
  }

  /** `making` follows "It would", and ends in the credential. */
  granting(making: string): Param<Value, Required> {
    const danger = `${making}, which works on GitLab directly, outside this server's limits`;
    return this.with({ grantsAccess: true, danger: () => danger });
  }

  needing(requirement: Requirement, onlyFor?: readonly Value[]): Param<Value, Required> {
    return this.with({ needs: [...(this.spec.needs ?? []), { ...requirement, onlyFor }] });
  }

  naming(place: PlaceKind): Param<Value, Required> {
    return this.with({ place });
  }

  namingNoPlace(): Param<Value, Required> {
    return this.with({ place: false });
  }

  secret(): Param<Value, Required> {
    return this.with({ secret: true });
  }

  reading(read: (value: Value, context: ReadContext, name: string) => Value | undefined): Param<Value, Required> {
    return this.with({ read });
  }

  resolving<Id>(resolve: (value: Value, context: NameContext) => Promise<Id>): Param<Value | Id, Required> {
    return this.with({ resolve });
  }

  standingFor(name: string): Param<Value, Required> {
    return this.with({ standsFor: name });
  }

  takingId(): Param<Value, Required> {
    return this.with({ takesId: true });
  }

  escapingDots(): Param<Value, Required> {
    return this.with({ escapesDots: true });
  }

  sentAs(name: string): Param<Value, Required> {
    return this.with({ sendAs: name });
  }

  notSent(): Param<Value, Required> {
    return this.with({ sendAs: null });
  }

  repliedAs(field: string | null): Param<Value, Required> {
    return this.with({ repliedAs: field });
  }

  encoded(encode: (value: Value) => unknown): Param<Value, Required> {
    return this.with({ encode });
  }

  private with(change: Partial<ParamSpec>): Param<Value, Required> {
    return new Param({ ...this.spec, ...change });
  }
}

export type Params = Readonly<Record<string, Param>>;

type RequiredNames<P extends Params> = {
  [N in keyof P]: P[N]['typeOnly']['required'] extends true ? N : never;
}[keyof P];

/** The checked input that a set of parameters gives. */
export type InputOf<P extends Params> = { [N in RequiredNames<P>]: P[N]['typeOnly']['value'] } & {
  [N in Exclude<keyof P, RequiredNames<P>>]?: P[N]['typeOnly']['value'];
};

/** Whether any of the parameters, at any depth, is text in which GitLab runs quick actions. */
export function runsQuickActions(params: Params): boolean {
  const holdsAny = (spec: ParamSpec): boolean =>
    spec.runsQuickActions === true || (spec.items ? holdsAny(spec.items.spec) : runsQuickActions(spec.members ?? {}));
  return Object.values(params).some((param) => holdsAny(param.spec));
}
