/** A class, function, heading, key or the like. Lines count from 1, and both ends are included. */
export interface Definition {
  name: string;
  kind: string;
  /** The source text before the body, on one line and without comments. `…` marks a cut. */
  signature: string;
  /** The first line, decorators and attributes included. */
  start: number;
  /** The first line of the comment directly above it, if there is one. */
  docStart?: number;
  /** The signature's last line. */
  signatureEnd: number;
  end: number;
  /** How many definitions enclose this one. */
  depth: number;
  /** The type it belongs to without being inside it, such as a Go method's receiver. */
  owner?: string;
}

/** What a file holds. Definitions are in the file's order, each followed by its members. */
export interface Structure {
  definitions: Definition[];
  /** What is not a definition, such as a table's size or the first syntax error. */
  facts: string[];
}

/** Offsets in a text, the end excluded. */
export interface Span {
  from: number;
  to: number;
}

/** A definition as a language finds it, placed by offsets. */
export interface Found extends Span, Pick<Definition, "name" | "kind" | "signature" | "owner"> {
  signatureTo: number;
}

export interface Findings {
  found: Found[];
  facts?: string[];
  /** Those that stand directly above a definition are its documentation. */
  comments?: Span[];
}

/** Reads one language. The text it is given has "\n" line ends and no byte order mark. */
export interface Reader {
  find(text: string): Findings;
  comments?(text: string): Span[];
}
