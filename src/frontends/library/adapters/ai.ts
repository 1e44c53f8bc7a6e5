// The adapter for the Vercel AI SDK.
import {
  gateway,
  type LanguageModel,
  type LanguageModelMiddleware,
  type PrepareStepFunction,
  type ToolSet,
  tool,
  wrapLanguageModel,
} from "ai";
import type { AdapterOptions } from "../types.ts";
import { ModelRequest, SHOW } from "./shared.ts";

const VIA = "ai-sdk";

type Params = Parameters<NonNullable<LanguageModelMiddleware["transformParams"]>>[0]["params"];
type ResultPart = Extract<Exclude<Params["prompt"][number]["content"], string>[number], { type: "tool-result" }>;

/** A copy of the part, whose texts `request` will replace. */
function withDigests(original: ResultPart, request: ModelRequest): ResultPart {
  const part = { ...original };
  const [{ output }, source] = [part, { id: part.toolCallId, tool: part.toolName }];
  if (output.type === "content") {
    const value = output.value.map((item) => ({ ...item }));
    part.output = { ...output, value };
    for (const item of value) {
      if (item.type === "text") request.addResult(source, item.text, (text) => Object.assign(item, { text }));
    }
  } else if (output.type !== "execution-denied") {
    const type = output.type.startsWith("error") ? "error-text" : "text";
    const text = typeof output.value === "string" ? output.value : JSON.stringify(output.value);
    request.addResult(source, text, (value) => Object.assign(part, { output: { ...output, type, value } }));
  }
  return part;
}

async function digested(params: Params, options: AdapterOptions): Promise<Params> {
  const request = new ModelRequest();
  // A provider's own tools must get their results back in the provider's shape.
  const isProviders = (name: string): boolean =>
    params.tools?.some((it) => it.type === "provider" && it.name === name) ?? false;
  const prompt = params.prompt.map((message) => {
    if (message.role === "assistant") {
      request.addReply();
      for (const part of message.content) {
        if (part.type === "tool-call") request.addCall(part.toolCallId, part.input);
      }
    }
    if (message.role !== "tool") return message;
    const content = message.content.map((part) =>
      part.type === "tool-result" && !isProviders(part.toolName) ? withDigests(part, request) : part,
    );
    return { ...message, content };
  });
  await request.digest(VIA, params.tools?.some(({ name }) => name === SHOW.name) ?? false, options);
  return { ...params, prompt };
}

/**
 * Wraps the settings of `generateText`, `streamText` or `ToolLoopAgent`. The model gets digests of the tools' results,
 * and a tool that fetches what they hide. Steps, callbacks and stored messages keep the originals.
 */
export function withTc<const Settings extends object>(settings: Settings, options: AdapterOptions = {}): Settings {
  const {
    tools,
    activeTools,
    prepareStep: prepareOwn,
  } = settings as {
    tools?: ToolSet;
    activeTools?: readonly string[];
    prepareStep?: PrepareStepFunction<ToolSet>;
  };
  const middleware: LanguageModelMiddleware = { transformParams: ({ params }) => digested(params, options) };
  const wrap = (model: LanguageModel): LanguageModel => {
    const provider = globalThis.AI_SDK_DEFAULT_PROVIDER ?? gateway;
    return wrapLanguageModel({ model: typeof model === "string" ? provider.languageModel(model) : model, middleware });
  };
  // Wrapped at each step, since a step may choose another model, other messages or other tools.
  const prepareStep: PrepareStepFunction<ToolSet> = async (step) => {
    const own = await prepareOwn?.(step);
    const active = own?.activeTools ?? activeTools;
    return {
      ...own,
      model: wrap(own?.model ?? step.model),
      activeTools: active?.length ? [...active, SHOW.name] : active,
    };
  };
  const show = tool({ description: SHOW.description, inputSchema: SHOW.input, execute: (args) => SHOW.run(args, VIA) });
  return { ...settings, tools: { ...tools, [SHOW.name]: show }, prepareStep };
}
