import { type JsonDatum, JsonReader } from "../digest/shapes/data/json-reader.ts";
import { orNothing } from "../system/errors.ts";

export type Value = JsonDatum | undefined;

export const memberOf = (parent: Value, key: string): Value => parent?.children?.findLast((it) => it.key === key);

/** A member that is a name, such as a role or a type, and so needs no decoding. */
export const wordOf = (parent: Value, key: string): string => memberOf(parent, key)?.value ?? "";

export const itemsOf = (list: Value): JsonDatum[] => (list?.isList && list.children) || [];

/** A request's JSON. Values are decoded only when asked for, since most of a request is only passed on. */
export class Body {
  /** One character for each byte, so that positions in it are those of the bytes. */
  readonly source: string;

  constructor(private readonly bytes: Buffer) {
    this.source = bytes.toString("latin1");
  }

  /** The value that the bytes start with, unless it breaks off. */
  root(): Value {
    const root = new JsonReader(this.source).read(0);
    return root?.isOpen ? undefined : root;
  }

  /** The value, or nothing if it is missing or malformed. */
  decode(value: Value): unknown {
    return value && parsed(this.bytes.toString("utf8", value.start, value.last));
  }

  /** The strings of a content, which is one string or a list of parts. Images and unknown parts have none. */
  textsOf(content: Value): JsonDatum[] {
    const parts = itemsOf(content).filter((part) => /^(?:input_|output_)?text$/.test(wordOf(part, "type")));
    const values = content?.isList ? parts.map((part) => memberOf(part, "text")) : [content];
    return values.filter((value) => value !== undefined).filter(({ start }) => this.source[start] === '"');
  }
}

/** The value of a JSON text, or nothing if it is not one. */
export function parsed(json: string): unknown {
  return orNothing(() => JSON.parse(json));
}
