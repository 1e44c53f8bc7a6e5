// Walks the elements of HTML or XML, with their places.
import { Parser } from "htmlparser2";
import { UserError } from "../../system/errors.ts";
import { condensed } from "../text.ts";
import type { Found } from "../types.ts";

export interface Element {
  tag: string;
  attributes: Record<string, string>;
  /** How many elements enclose it. */
  depth: number;
  from: number;
  /** Where its start tag ends, and where its end tag starts. */
  contentFrom: number;
  contentTo: number;
  to: number;
  /** The start of the text inside it. */
  text: string;
  hasChildren: boolean;
  /** Whether an end tag, or `/>`, closed it. */
  isClosed: boolean;
}

export interface Visitor {
  open?(element: Element): void;
  close(element: Element): void;
}

const MOST_NESTING = 1000;
const LONGEST_TAG = 100;
const LONGEST_TEXT = 80;

export function visitElements(text: string, xmlMode: boolean, visitor: Visitor): void {
  const open: Element[] = [];
  /** Where the last tag or text ended, which is where an element without an end tag ends. */
  let reached = 0;
  const addText = (piece: string): void => {
    const element = open.at(-1);
    if (element && element.text.length < LONGEST_TEXT * 4) element.text += piece.slice(0, LONGEST_TEXT * 4);
  };
  const parser: Parser = new Parser(
    {
      onopentag(tag, attributes) {
        if (open.length >= MOST_NESTING) throw new UserError(`elements are nested deeper than ${MOST_NESTING} levels`);
        const [from, to] = [parser.startIndex, parser.endIndex + 1];
        const places = { from, contentFrom: to, contentTo: to, to };
        const element = {
          tag,
          attributes,
          depth: open.length,
          ...places,
          text: "",
          hasChildren: false,
          isClosed: false,
        };
        if (open.length) open[open.length - 1].hasChildren = true;
        open.push(element);
        visitor.open?.(element);
        reached = to;
      },
      ontext(piece) {
        addText(piece.replace(/^\s+/, " "));
        if (piece.trim()) reached = parser.endIndex + 1 - (piece.length - piece.trimEnd().length);
      },
      onclosetag(tag, isImplied) {
        // A start tag that the end of the text cuts short is closed without having been opened.
        if (open.at(-1)?.tag !== tag) return;
        const element = open.pop() as Element;
        element.isClosed = !isImplied || text[element.contentFrom - 2] === "/";
        element.contentTo = Math.max(element.contentFrom, isImplied ? reached : parser.startIndex);
        // The parser stops at the end of the tag's name.
        if (!isImplied) reached = text.indexOf(">", parser.endIndex) + 1 || text.length;
        element.to = Math.max(element.contentFrom, reached);
        addText(element.text);
        visitor.close(element);
      },
    },
    { xmlMode, recognizeSelfClosing: true, decodeEntities: false },
  );
  parser.end(text);
}

export const textOf = (element: Element): string => condensed(element.text, LONGEST_TEXT);

/** An element as its start tag, followed by `content`. */
export function asFound(source: string, element: Element, name: string, content = ""): Found {
  const { from, contentFrom, to } = element;
  const signature = condensed(source.slice(from, contentFrom), LONGEST_TAG) + content;
  return { name: condensed(name, LONGEST_TAG), kind: "element", signature, from, signatureTo: contentFrom, to };
}
