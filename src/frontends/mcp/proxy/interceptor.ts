import { PROTOCOL_VERSION_META_KEY } from "@modelcontextprotocol/server";
import * as z from "zod";
import { compress } from "../../../compress/index.ts";
import type { CompressOptions } from "../../../compress/types.ts";
import { hintsFor } from "../../../conversation/tool-results/hints.ts";
import { messageOf, UserError } from "../../../system/errors.ts";
import { describeTool, failure, retrievalBy, type Tool, tool } from "../tool.ts";
import { showTool } from "../tools/show.ts";
import { isObject, type Json, lineOf, membersOf, parseExactly } from "../wire.ts";
import { Catalogue, type CatalogueOptions } from "./catalogue.ts";

export interface ProxyOptions extends CatalogueOptions, Pick<CompressOptions, "budget" | "lossless" | "session"> {}

/** Changes a result, or returns nothing to let it pass. */
type Rewrite = (result: Json) => Json | undefined | Promise<Json | undefined>;

const SHOW = "tc_show";
const HELP = "tc_help";

/** Decides, message by message, what the proxy answers itself and what it rewrites. */
export class Interceptor {
  private readonly catalogue: Catalogue;
  private readonly ownTools: Record<string, Tool<unknown>>;
  /** The client's unanswered requests, by their id as JSON, so that 1 and "1" differ. */
  private readonly pending = new Map<string, Rewrite | undefined>();

  constructor(
    private readonly options: ProxyOptions,
    private readonly answer: (line: string) => Promise<unknown>,
  ) {
    this.catalogue = new Catalogue(options);
    const help = tool({
      description: "The whole description of a tool whose own ends in […].",
      input: { name: z.string() },
      call: ({ name }) => {
        if (!this.catalogue.has(name)) throw new UserError(`there is no tool named ${name}`);
        return this.catalogue.descriptionOf(name) ?? "";
      },
    });
    this.ownTools = { [SHOW]: showTool(options.session), [HELP]: help };
  }

  get awaitsAnswers(): boolean {
    return this.pending.size > 0;
  }

  /** What to forward to the server: the same bytes, less any call of the proxy's own tools. */
  async fromClient(line: Buffer): Promise<Buffer | string | undefined> {
    const messages = [parseExactly(line)].flat();
    const forwarded: unknown[] = [];
    for (const message of messages) if (!(await this.take(membersOf(message)))) forwarded.push(message);
    if (forwarded.length === messages.length) return line;
    return forwarded.length ? lineOf(forwarded) : undefined;
  }

  /** What to hand to the client: the same bytes, unless a result in them was rewritten. */
  fromServer(line: Buffer): Promise<Buffer | string> {
    // Whatever goes wrong in a rewrite, the client must still get its answer.
    return this.rewriteResults(line).catch(() => line);
  }

  private async rewriteResults(line: Buffer): Promise<Buffer | string> {
    const parsed = this.awaitsAnswers ? parseExactly(line) : undefined;
    let changed = false;
    for (const message of [parsed].flat().filter(isObject)) {
      // The server's own requests have ids too, from a series of their own.
      if ("method" in message) continue;
      const key = JSON.stringify(message.id);
      const rewrite = this.pending.get(key);
      this.pending.delete(key);
      const result = isObject(message.result) && (await rewrite?.(message.result));
      if (result) [message.result, changed] = [result, true];
    }
    return changed ? lineOf(parsed) : line;
  }

  /** Notes a message of the client's. Returns true if it was answered here. */
  private async take({ id, method, ...message }: Json): Promise<boolean> {
    const params = membersOf(message.params);
    if (method === "notifications/cancelled") this.pending.delete(JSON.stringify(params.requestId));
    if (id === undefined || method === undefined) return false;

    let rewrite: Rewrite | undefined;
    if (method === "tools/list") rewrite = (result) => this.presentTools(result, params.cursor === undefined);
    if (method === "tools/call") {
      const name = String(params.name);
      if (!Object.hasOwn(this.ownTools, name)) {
        const hints = hintsFor(name, membersOf(params.arguments));
        rewrite = (result) => this.digestTexts(result, hints);
      } else if (!this.catalogue.has(name)) {
        await this.answer(lineOf({ jsonrpc: "2.0", id, result: await this.callOwnTool(name, params) }));
        return true;
      }
    }
    this.pending.set(JSON.stringify(id), rewrite);
    return false;
  }

  private async callOwnTool(name: string, params: Json): Promise<Json> {
    const { input, call } = this.ownTools[name];
    // From revision 2026-07-28 on, each request names its revision and each result its type.
    const typed = PROTOCOL_VERSION_META_KEY in membersOf(params._meta) && { resultType: "complete" };
    const { data, error } = input.safeParse(params.arguments ?? {});
    try {
      return { ...(error ? failure(z.prettifyError(error)) : await call(data, undefined)), ...typed };
    } catch (error) {
      return { ...failure(messageOf(error)), ...typed };
    }
  }

  private presentTools(result: Json, isFirstPage: boolean): Json | undefined {
    if (!Array.isArray(result.tools)) return undefined;
    const tools = this.catalogue.present(result.tools);
    // Some clients read only the first page, and a later page may need the help tool.
    const mayCutLater = result.nextCursor !== undefined && this.options.descriptions !== "verbatim";
    const names = this.catalogue.needsHelp || mayCutLater ? [SHOW, HELP] : [SHOW];
    const added = isFirstPage ? names.filter((name) => !this.catalogue.has(name)) : [];
    return { ...result, tools: [...tools, ...added.map((name) => describeTool(name, this.ownTools[name]))] };
  }

  private async digestTexts(result: Json, hints: CompressOptions): Promise<Json | undefined> {
    if (result.isError || !Array.isArray(result.content)) return undefined;
    const { budget, lossless, session } = this.options;
    const options = { ...hints, budget, lossless, session, via: "mcp", retrieval: retrievalBy(SHOW) };
    let changed = false;
    for (const block of result.content.filter(isObject)) {
      if (block.type !== "text" || typeof block.text !== "string" || !isForModel(block)) continue;
      const digest = await compress(block.text, options);
      if (digest.compressed) [block.text, changed] = [digest.content, true];
    }
    return changed ? result : undefined;
  }
}

/** A person cannot call the show tool. */
function isForModel(block: Json): boolean {
  const { audience } = membersOf(block.annotations);
  return !Array.isArray(audience) || audience.includes("assistant");
}
