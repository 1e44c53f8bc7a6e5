import { visit } from "jsonc-parser";
import { counted } from "../../digest/lines.ts";
import { UserError } from "../../system/errors.ts";
import { condensed } from "../text.ts";
import type { Found, Reader } from "../types.ts";

const MOST_DEPTH = 4;
const MOST_NESTING = 1000;
const LONGEST_VALUE = 60;

interface Container {
  isArray: boolean;
  size: number;
  /** Whether its members are listed. */
  isListed: boolean;
  item?: Found;
}

/** Keys with their short values. Of an array, and of JSON Lines, only the first item is opened. */
export default {
  find(text) {
    const found: Found[] = [];
    const facts: string[] = [];
    const open: Container[] = [];
    const isLines = /^\s*[{[].*[}\]]\s*\n\s*[{[]/.test(text.slice(0, 1 << 20));
    if (isLines)
      facts.push(`${counted(text.match(/^[ \t]*\S/gm)?.length ?? 0, "records")}, one a line; the first has:`);
    let key = { name: "", from: 0 };

    const value = (offset: number, length: number, shown?: string): Found | undefined => {
      const parent = open.at(-1);
      if (!parent) return undefined;
      parent.size++;
      if (!parent.isListed || (parent.isArray && (parent.size > 1 || shown !== undefined))) return undefined;
      const { name, from } = parent.isArray ? { name: "0", from: offset } : key;
      const signature = `${parent.isArray ? "[first item]" : `${JSON.stringify(name)}:`} ${shown ?? ""}`;
      found.push({
        kind: "key",
        name: name.replaceAll("\n", " "),
        signature,
        from,
        signatureTo: from + 1,
        to: offset + length,
      });
      return found.at(-1);
    };
    const begin =
      (isArray: boolean) =>
      (offset: number): void => {
        if (open.length >= MOST_NESTING) throw new UserError(`JSON is nested deeper than ${MOST_NESTING} levels`);
        const item = value(offset, 1);
        open.push({
          isArray,
          size: 0,
          item,
          isListed: !open.length || (item !== undefined && open.length < MOST_DEPTH),
        });
      };
    const end = (offset: number): void => {
      const { item, isArray, size } = open.pop() as Container;
      const content = counted(size, isArray ? "items" : "keys");
      if (item) Object.assign(item, { to: offset + 1, signature: `${item.signature}[${content}]` });
      else if (!open.length && isArray) facts.push(`an array of ${content}`);
    };

    let errorLine: number | undefined;
    visit(
      isLines ? text.slice(0, text.indexOf("\n", text.search(/\S/))) : text,
      {
        onObjectBegin: begin(false),
        onArrayBegin: begin(true),
        onObjectEnd: end,
        onArrayEnd: end,
        onObjectProperty: (name, from) => {
          key = { name, from };
        },
        onLiteralValue: (_, offset, length) => {
          value(offset, length, open.at(-1)?.isListed ? condensed(text.substr(offset, length), LONGEST_VALUE) : "");
        },
        onError: (_code, _offset, _length, line) => {
          errorLine ??= line + 1;
        },
      },
      { allowTrailingComma: true, allowEmptyContent: true },
    );
    return { found, facts: errorLine ? [...facts, `not valid JSON at line ${errorLine}`] : facts };
  },
} satisfies Reader;
