// What the adapters have in common: the tool that fetches hidden lines, and the digesting of a request's results.
import * as z from "zod";
import { messageOf } from "../../../system/errors.ts";
import { call } from "../executable.ts";
import type { AdapterOptions, ToolResult } from "../types.ts";

const MAX_SHOWN_CHARS = 200_000;

/** Some models send null for each argument that they leave out. */
const input = z.object({
  id: z.string(),
  range: z.string().nullish().describe("A-B"),
  grep: z.string().nullish(),
  field: z.string().nullish().describe("JSON path a.0.b"),
});

export type ShowInput = z.output<typeof input>;

export const SHOW = {
  name: "tc_show",
  description: "What a digest hid, by the id in its last line.",
  input,
  /** A mistake is an answer too, which the model can act on. */
  async run({ id, range, grep, field }: ShowInput, via: string, env = process.env): Promise<string> {
    const options = { range: range || undefined, grep: grep || undefined, field: field || undefined, via };
    const text = await call<string>({ name: "show", id, options }, "", env).catch((error) => `[${messageOf(error)}]`);
    if (text.length <= MAX_SHOWN_CHARS) return text;
    return `${text.slice(0, MAX_SHOWN_CHARS).toWellFormed()}\n[cut at ${MAX_SHOWN_CHARS} characters: ask for a range, or grep]`;
  },
} as const;

export const retrievalBy = (tool: string): string => `${tool} tool, id={id} [range=A-B | grep=RE]`;

/** Whatever goes wrong in tc, the agent goes on with its tools' own results. */
export function warn(error: unknown): undefined {
  process.emitWarning(`tc left tool results as they were: ${messageOf(error)}`);
}

export type Source = Pick<ToolResult, "id" | "tool">;

/** One request to a model. An adapter walks its messages in order, and tells this what it finds. */
export class ModelRequest {
  private readonly inputs = new Map<string, unknown>();
  private readonly results: ToolResult[] = [];
  private readonly replacers: ((digest: string) => void)[] = [];
  private answered = 0;

  /** Something that the model wrote, so it has seen all before it. */
  addReply(): void {
    this.answered = this.results.length;
  }

  addCall(id: string, input: unknown): void {
    this.addReply();
    this.inputs.set(id, input);
  }

  /** Where the provider holds the conversation, a result comes without its call. */
  addResult({ id, tool }: Source, text: string, replace: (digest: string) => void): void {
    if (!text) return;
    this.results.push({ id, text, tool, input: this.inputs.get(id), isNew: true });
    this.replacers.push(replace);
  }

  /** Calls `replace` for each result that has a digest. A model without the show tool has no line hidden from it. */
  async digest(via: string, canShow: boolean, given: AdapterOptions): Promise<void> {
    if (!this.results.length) return;
    const results = this.results.map((result, index) => ({ ...result, isNew: index >= this.answered }));
    const options = { ...given, via, retrieval: retrievalBy(SHOW.name), ...(!canShow && { lossless: true }) };
    const digests = await call<(string | null)[]>({ name: "history", results, options }).catch(warn);
    for (const [index, digest] of digests?.entries() ?? []) if (digest !== null) this.replacers[index](digest);
  }
}
