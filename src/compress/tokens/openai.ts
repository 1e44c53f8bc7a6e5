import { modelToEncodingMap } from "gpt-tokenizer/mapping";
import { UserError } from "../../system/errors.ts";
import type { Counter } from "./index.ts";

const ENCODINGS = {
  o200k_base: () => import("gpt-tokenizer/encoding/o200k_base"),
  cl100k_base: () => import("gpt-tokenizer/encoding/cl100k_base"),
};

function encodingFor(model: string): keyof typeof ENCODINGS {
  // The library lists only the models that came before o200k, and gpt-oss, which adds special tokens to it.
  const name = Object.hasOwn(modelToEncodingMap, model)
    ? modelToEncodingMap[model as keyof typeof modelToEncodingMap]
    : model;
  if (/^(?:cl100k(?:_base)?$|gpt-3\.?5|gpt-4-)/.test(name)) return "cl100k_base";
  if (/^(?:o200k(?:_base|_harmony)?$|gpt-(?:[4-9]|oss)|chatgpt-|codex-|o\d(?:-|$))/.test(name)) return "o200k_base";
  throw new UserError(
    `no tokenizer is built in for "${model}". Name an OpenAI model, o200k_base, cl100k_base, or the path of a tokenizer.json.`,
  );
}

export async function openAiCounter(model: string): Promise<Counter> {
  const name = encodingFor(model);
  const { countTokens } = await ENCODINGS[name]();
  // Output that spells a special token, such as <|endoftext|>, is ordinary text.
  return { name, count: (text) => countTokens(text, { disallowedSpecial: new Set() }) };
}
