import { lineFinder } from "../text.ts";
import type { Found, Reader } from "../types.ts";
import { asFound, textOf, visitElements } from "./elements.ts";

const MOST_DEPTH = 5;
const IDENTIFYING = /^(?:\w+:)?(?:id|name|key|include)$/i;

/** What is known of the children of one open element. */
interface Level {
  isListed: boolean;
  /** Its own name, if an attribute gives it one. */
  name?: string;
  lastTag?: string;
  /** The row that counts the repeats of `lastTag`. */
  repeats?: { item: Found; count: number };
}

/** Elements with their short texts. Of a run of elements that no attribute tells apart, only the first is opened. */
export default {
  find(text) {
    const found: Found[] = [];
    const levels: Level[] = [{ isListed: true }];
    let unclosed: { tag: string; from: number } | undefined;
    visitElements(text, true, {
      open({ tag, attributes, depth }) {
        const parent = levels[depth];
        const name = Object.entries(attributes).find(([key]) => IDENTIFYING.test(key))?.[1];
        const isRepeat = !name && tag === parent.lastTag;
        levels.push({ name, isListed: parent.isListed && depth < MOST_DEPTH && !isRepeat });
      },
      close(element) {
        const { tag, depth, from, to } = element;
        const { name, isListed } = levels.pop() as Level;
        const parent = levels[depth];
        if (!element.isClosed) unclosed ??= element;
        if (isListed) {
          found.push(asFound(text, element, name || tag, element.hasChildren ? "" : textOf(element)));
          Object.assign(parent, { lastTag: tag, repeats: undefined });
        } else if (parent.isListed && depth < MOST_DEPTH) {
          const item = parent.repeats?.item ?? {
            name: tag,
            kind: "element",
            signature: "",
            from,
            signatureTo: from + 1,
            to,
          };
          if (!parent.repeats) found.push(item);
          parent.repeats = { item, count: (parent.repeats?.count ?? 0) + 1 };
          Object.assign(item, { to, signature: `[${parent.repeats.count} more <${tag}>]` });
        }
      },
    });
    const facts = unclosed ? [`<${unclosed.tag}> at line ${lineFinder(text)(unclosed.from)} is not closed`] : [];
    return { found, facts };
  },
} satisfies Reader;
