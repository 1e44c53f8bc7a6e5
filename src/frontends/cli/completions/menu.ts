export interface Choice {
  word: string;
  description: string;
  takesValue?: boolean;
}

/** What may follow a command. Where it has no `commands`, its operands are completed as files. */
export interface Menu {
  /** Such as `tc` or `tc config get`. */
  path: string;
  commands: Choice[];
  options: Choice[];
}
