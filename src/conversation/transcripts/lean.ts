// A reply's budget from the wording of the message. The figures are judgement, fitted to no data.
import { UserError } from "../../system/errors.ts";

export interface ReplyBudget {
  /** For the visible reply: not for thinking, tool calls or edits. */
  tokens: number;
  words: number;
  kind: string;
  /** Each feature that counted, with the tokens that it added or the factor that it applied. */
  features: string[];
  /** A sentence to add to the message. */
  instruction: string;
  basis: "heuristic";
}

const opening = (words: string): RegExp =>
  new RegExp(
    String.raw`(?:^\W*|[.!?:]\s+)(?:(?:please|now|then|and|(?:can|could|would|will) you),? )*(?:${words})\b`,
    "im",
  );

/** The first that matches decides. */
const KINDS: [name: string, tokens: number, sign: RegExp][] = [
  ["acknowledgement", 50, /^(?:(?:ok(?:ay)?|thanks|thank you|great|perfect|got it|hi|hello)[\s,.!]*){1,4}$/i],
  ["writing", 1200, opening("write|draft|generate|design|translate|document|plan")],
  [
    "explanation",
    600,
    opening("why|how (?!many|much|long|old)\\w+|explain|compare|review|describe|summari[sz]e|analy[sz]e"),
  ],
  ["change", 300, opening("fix|add|implement|create|make|build|refactor|rename|remove|delete|update|change|move|run")],
  ["yes-or-no question", 100, /^(?:is|are|was|were|do|does|did|has|have|can|could|should|will)\b(?! you\b)[^?]*\?$/i],
  ["factual question", 200, opening("what|which|who|when|where|how")],
];
const OTHER: (typeof KINDS)[number] = ["other", 400, /(?:)/];

const ASKS_SHORT = /\b(?:brief(?:ly)?|concise(?:ly)?|in short|tl;?dr|(?:one|a single) (?:line|sentence|word))\b/i;
const ASKS_LONG = /\b(?:in detail|detailed|in depth|thorough(?:ly)?|step[ -]by[ -]step|comprehensive)\b/i;
const STATED_LENGTH = /\b(?:in|about|around|under|within|least|most|than|to|an?|write) (\d[\d,]{0,6})[ -]words?\b/i;
const CODE_BLOCK = /^ {0,3}```[\s\S]*?(?:^ {0,3}```|(?![\s\S]))/gm;
const LIST_ITEM = /^ {0,8}(?:[-*]|\d{1,2}[.)]) \S/gm;
const QUESTION_MARK = /[?？؟](?=\s|$)|？/g;

const WORDS_PER_TOKEN = 0.75;
const [PART_TOKENS, CODE_TOKENS, MOST_TOKENS] = [100, 200, 4000];
/** The request is at one end of a long message; the rest was pasted. */
const END_CHARS = 4000;

function budgetOf(exact: number, kind: string, features: string[], words?: number): ReplyBudget {
  const tokens = Math.ceil(exact / 10) * 10;
  words ??= Math.round((tokens * WORDS_PER_TOKEN) / 5) * 5;
  const instruction = `Keep the reply to about ${words} words, unless a correct answer needs more.`;
  return { tokens, words, kind, features, instruction, basis: "heuristic" };
}

/** Suggests how long the reply to a user's message should be. The same message always gets the same budget. */
export function replyBudget(message: string): ReplyBudget {
  if (!message.trim()) throw new UserError("The message is empty.");
  const all = message.trim().replace(CODE_BLOCK, "").trim();
  const hasCode = all.length < message.trim().length;
  const ends = all.length > 2 * END_CHARS ? `${all.slice(0, END_CHARS)}\n${all.slice(-END_CHARS)}` : all;
  const prose = ends.replace(/[\r\n]\s*/g, "\n");
  const stated = Number(STATED_LENGTH.exec(prose)?.[1].replaceAll(",", ""));
  if (stated) return budgetOf(stated / WORDS_PER_TOKEN, "stated length", [`asks for ${stated} words`], stated);

  const [kind, base] = KINDS.find(([, , sign]) => sign.test(prose)) ?? OTHER;
  const parts = Math.max(1, prose.match(LIST_ITEM)?.length ?? 0, prose.match(QUESTION_MARK)?.length ?? 0);
  const factor = ASKS_LONG.test(prose) ? 2 : ASKS_SHORT.test(prose) ? 0.5 : 1;
  const features = [
    `${kind}: ${base}`,
    parts > 1 && `${parts} questions or list items: +${(parts - 1) * PART_TOKENS}`,
    hasCode && `a code block: +${CODE_TOKENS}`,
    factor !== 1 && `asks for ${factor > 1 ? "detail" : "brevity"}: x${factor}`,
  ].filter((feature) => feature !== false);
  const tokens = (base + (parts - 1) * PART_TOKENS + (hasCode ? CODE_TOKENS : 0)) * factor;
  return budgetOf(Math.min(MOST_TOKENS, tokens), kind, features);
}
