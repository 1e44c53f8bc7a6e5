import { statSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { Tokenizer } from "@huggingface/tokenizers";
import { messageOf, UserError } from "../../system/errors.ts";
import type { Counter } from "./index.ts";

/** A real tokenizer takes a second to load, so a server keeps the last one. */
let last: { version: string; counter: Counter } | undefined;

export async function huggingFaceCounter(given: string): Promise<Counter> {
  try {
    const place = resolve(given.replace(/^~(?=\/)/, homedir));
    const path = statSync(place).isDirectory() ? join(place, "tokenizer.json") : place;
    const version = `${path} ${statSync(path).mtimeMs}`;
    if (last?.version !== version) {
      const tokenizer = new Tokenizer(await Bun.file(path).json(), {});
      const count = (text: string): number => tokenizer.tokenize(text, { add_special_tokens: false }).length;
      last = { version, counter: { name: path, count } };
    }
    return last.counter;
  } catch (error) {
    throw new UserError(`cannot load ${given} as a Hugging Face tokenizer: ${messageOf(error)}`);
  }
}
