// Pages, and the components of Vue and Svelte: markup, and what its scripts and styles define.
import { type SyntaxReaders, syntaxReaders } from "../languages/syntax.ts";
import { blank, condensed, LONGEST_SIGNATURE } from "../text.ts";
import type { Findings, Found, Reader, Span } from "../types.ts";
import { asFound, textOf, visitElements } from "./elements.ts";
import stylesheet from "./stylesheet.ts";

/** The content of a `<script>` or a `<style>`. */
interface Embedded extends Span {
  tag: string;
  /** Its `lang` or `type` attribute. */
  language: string;
}

const LANDMARK = /^(?:head|body|header|nav|main|section|article|aside|footer|form|table|dialog|template|script|style)$/;
const TITLED = /^(?:title|h[1-6])$/;

function readerOf({ tag, language }: Embedded, syntax: SyntaxReaders): Reader | undefined {
  if (tag === "style") return /^(?:|(?:text\/)?(?:s?css|less|postcss))$/.test(language) ? stylesheet : undefined;
  if (language === "tsx") return syntax("tsx");
  if (/^(?:ts|(?:text\/)?typescript)$/.test(language)) return syntax("typescript");
  return /^(?:|jsx?|module|\w+\/(?:javascript|babel))$/.test(language) ? syntax("javascript") : undefined;
}

/** Adds what the blocks define. Each reader gets the text with all but its own blocks blanked, so places are true. */
function withEmbedded(text: string, markup: Found[], blocks: Embedded[], syntax: SyntaxReaders): Findings {
  const filled = blocks.filter(({ from, to }) => /\S/.test(text.slice(from, to)));
  const parts = Array.from(
    Map.groupBy(filled, (block) => readerOf(block, syntax)),
    ([reader, own]): Findings => {
      let only = "";
      for (const { from, to } of own) only += blank(text.slice(only.length, from)) + text.slice(from, to);
      return reader?.find(only) ?? { found: [] };
    },
  );
  return {
    found: markup.concat(parts.flatMap(({ found }) => found)),
    comments: parts.flatMap(({ comments = [] }) => comments),
    facts: parts.flatMap(({ facts = [] }) => facts),
  };
}

/** A page's landmarks, headings and elements with an id. */
export async function pageReader(): Promise<Reader> {
  const syntax = await syntaxReaders();
  return {
    find(text) {
      const found: Found[] = [];
      const blocks: Embedded[] = [];
      visitElements(text, false, {
        close(element) {
          const { tag, attributes, contentFrom: from, contentTo: to } = element;
          const title = TITLED.test(tag) ? textOf(element) : "";
          const name = attributes.id || title || (LANDMARK.test(tag) && tag);
          if (name) found.push(asFound(text, element, name, title));
          if (tag === "script" || tag === "style") blocks.push({ tag, from, to, language: attributes.type ?? "" });
        },
      });
      return withEmbedded(text, found, blocks, syntax);
    },
  };
}

/**
 * A component's markup is not parsed, since `{a < b}` is not HTML: a block starts a line, or follows another tag.
 * The first choice passes over comments.
 */
const BLOCK_START =
  /<!--[\s\S]*?(?:-->|$(?![\s\S]))|(?:^|(?<=>))[ \t]*(<(script|style|template)(?=[\s>])(?:"[^"]*"|'[^']*'|[^"'<>])*>)/gim;
const SNIPPET = /\{#snippet +([\w$]+)[^\n]*|\{\/snippet\}/g;

/** Where the block's end tag is. A template may hold others. */
function endTagOf(text: string, tag: string, from: number): Span {
  const tags = new RegExp(
    tag === "template" ? "<template(?=[\\s>])(?![^<>]*/>)|</template\\s*>" : `</${tag}\\s*>`,
    "gi",
  );
  tags.lastIndex = from;
  let depth = 1;
  for (const { 0: match, index } of text.matchAll(tags)) {
    depth += match[1] === "/" ? -1 : 1;
    if (!depth) return { from: index, to: index + match.length };
  }
  return { from: text.length, to: text.length };
}

/** Svelte's markup is whatever stands outside the blocks, and may define snippets. */
function markupIn(text: string, { from, to }: Span): Found[] {
  const part = text.slice(from, to);
  if (!/\S/.test(part.replace(/<!--[\s\S]*?(?:-->|$)/g, ""))) return [];
  const [start, end] = [to - part.trimStart().length, from + part.trimEnd().length];
  const found = [
    { name: "markup", kind: "element", signature: "[markup]", from: start, signatureTo: start + 1, to: end },
  ];
  const open: Found[] = [];
  for (const { 0: match, 1: name, index } of part.matchAll(SNIPPET)) {
    const [at, signatureTo] = [from + index, from + index + match.length];
    if (!name) Object.assign(open.pop() ?? {}, { to: signatureTo });
    else {
      const signature = condensed(match.replace(/\)\}.*/, ")}"), LONGEST_SIGNATURE);
      found.push({ name, kind: "function", signature, from: at, signatureTo, to: signatureTo });
      if (!match.includes("{/snippet}")) open.push(found[found.length - 1]);
    }
  }
  return found;
}

/** A Vue or Svelte component's blocks. */
export async function componentReader(): Promise<Reader> {
  const syntax = await syntaxReaders();
  const find = (text: string): Findings => {
    const found: Found[][] = [];
    const blocks: Embedded[] = [];
    const starts = new RegExp(BLOCK_START);
    let reached = 0;
    for (let match = starts.exec(text); match; match = starts.exec(text)) {
      const [, startTag, name] = match;
      if (!startTag) continue;
      const [tag, signatureTo] = [name.toLowerCase(), starts.lastIndex];
      const from = signatureTo - startTag.length;
      const end = startTag.endsWith("/>") ? { from: signatureTo, to: signatureTo } : endTagOf(text, tag, signatureTo);
      const signature = condensed(startTag, LONGEST_SIGNATURE);
      found.push(markupIn(text, { from: reached, to: from }));
      found.push([{ name: tag, kind: "element", signature, from, signatureTo, to: end.to }]);
      const language = /\s(?:lang|type)=["']?([\w/+]*)/.exec(startTag)?.[1] ?? "";
      if (tag !== "template") blocks.push({ tag, from: signatureTo, to: end.from, language });
      reached = end.to;
      starts.lastIndex = reached;
    }
    found.push(markupIn(text, { from: reached, to: text.length }));
    return withEmbedded(text, found.flat(), blocks, syntax);
  };
  return { find, comments: (text) => find(text).comments ?? [] };
}
