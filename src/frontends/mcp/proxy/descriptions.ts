// Shortens a tool's description by leaving sentences out. No sentence is reworded.

export const DESCRIPTION_STYLES = ["short", "brief", "verbatim"] as const;
export type DescriptionStyle = (typeof DESCRIPTION_STYLES)[number];

const CUT = " […]";
/** A smaller saving is not worth the reader's doubt about what was cut. */
const MIN_SAVED_CHARS = 40;

const SENTENCE_END = /(?<=[.!?])(?<!\b(?:e\.g|i\.e|etc|vs)\.)\s+(?=[A-Z])|(?<=[。！？])/;
/** Lists, headings, tables and `Args:` sections, whose layout carries meaning. */
const LAID_OUT = /^\s*(?:[-*•#|<>]|\d+[.)] )|:\s*$/m;
/** Sentences that sell the tool or say again when it is handy. */
const PITCH =
  /^(?:(?:this (?:tool |function )?|it )is )?(?:great|perfect|ideal|useful|helpful|handy|essential|convenient|more efficient)\b|^use this(?: tool| function)? (?:when|whenever|to|for)\b|^(?:this (?:tool|function)|it) (?:helps|allows|enables|lets|makes it easy)\b|\b(?:helpful|detailed|comprehensive|powerful) (?:error messages|information|insights?)\b/i;
/** Rules, limits, values and names, for which even a pitch is kept. */
const BINDING =
  /\b(?:must|never|not|no|only|always|unless|without|instead|before|after|first|require\w*|default\w*|caution|warning|permanent\w*|delet\w+|overwrit\w+)\b|n't|[\d`_"']/i;

function sentencesOf(paragraph: string): string[] {
  return paragraph.replace(/\s+/g, " ").trim().split(SENTENCE_END);
}

function withoutPitches(paragraph: string, isFirst: boolean): string {
  if (LAID_OUT.test(paragraph)) return paragraph.trimEnd();
  return sentencesOf(paragraph)
    .filter((sentence, index) => (isFirst && index === 0) || !PITCH.test(sentence) || BINDING.test(sentence))
    .join(" ");
}

function visibleLength(text: string): number {
  return text.replace(/\s/g, "").length;
}

/** The shorter description, which ends in `[…]`, or the same one if little would be saved. */
export function shorten(description: string, style: DescriptionStyle): string {
  if (style === "verbatim" || (style === "short" && description.includes("```"))) return description;
  const paragraphs = description.trim().split(/\n\s*\n/);
  const kept =
    style === "brief"
      ? sentencesOf(paragraphs[0])[0]
      : paragraphs
          .map((paragraph, index) => withoutPitches(paragraph, index === 0))
          .filter(Boolean)
          .join("\n");
  return visibleLength(description) - visibleLength(kept) >= MIN_SAVED_CHARS ? kept + CUT : description;
}
