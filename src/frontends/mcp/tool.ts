import type { CallToolResult, StandardSchemaWithJSON, ToolAnnotations } from "@modelcontextprotocol/server";
import * as z from "zod";

/** Clients drop the connection on a message of about 10 MB, and no model reads as much. */
const MAX_REPLY_CHARS = 1_000_000;

/** A tool as the server and the proxy both offer it. `Context` is what it needs beside its arguments. */
export interface Tool<Context> {
  description: string;
  input: z.ZodType;
  /** The same schema as the SDK takes it. */
  inputSchema: StandardSchemaWithJSON;
  annotations?: ToolAnnotations;
  call(args: unknown, context: Context): Promise<CallToolResult>;
}

interface ToolSpec<Shape extends z.ZodRawShape, Context> {
  description: string;
  input: Shape;
  /** It runs or registers a program. The other tools only read. */
  acts?: boolean;
  call(
    args: z.output<z.ZodObject<Shape>>,
    context: Context,
  ): string | CallToolResult | Promise<string | CallToolResult>;
}

/** Schemas are paid for in every turn, so they are listed without what a model has no use for. */
function terseSchema(input: z.ZodType): Record<string, unknown> {
  const unlisted = new Set(["$schema", "additionalProperties", "minimum", "maximum", "minItems", "minLength"]);
  const full = z.toJSONSchema(input, { io: "input" });
  return JSON.parse(JSON.stringify(full, (key, value) => (unlisted.has(key) ? undefined : value)));
}

/** Some models send null for each argument that they leave out. */
function withoutNulls(args: unknown): object {
  return Object.fromEntries(Object.entries(args ?? {}).filter(([, value]) => value !== null));
}

export function tool<Shape extends z.ZodRawShape, Context = unknown>(spec: ToolSpec<Shape, Context>): Tool<Context> {
  // A misspelt argument must not be dropped: the answer would be to another question.
  const input = z.preprocess(withoutNulls, z.strictObject(spec.input));
  const json = terseSchema(input);
  return {
    description: spec.description,
    input,
    inputSchema: { "~standard": { ...input["~standard"], jsonSchema: { input: () => json, output: () => json } } },
    annotations: spec.acts ? undefined : { readOnlyHint: true },
    async call(args, context) {
      const reply = await spec.call(args as z.output<z.ZodObject<Shape>>, context);
      return typeof reply === "string" ? textResult(capped(reply)) : reply;
    },
  };
}

/** An entry of a `tools/list` result. */
export function describeTool(name: string, { description, input, annotations }: Tool<never>): object {
  return { name, description, inputSchema: terseSchema(input), annotations };
}

/** The text, cut with a notice if it is too long for one message. */
export function capped(text: string): string {
  if (text.length <= MAX_REPLY_CHARS) return text;
  const lines = text.slice(0, text.lastIndexOf("\n", MAX_REPLY_CHARS) + 1);
  const head = lines || `${text.slice(0, MAX_REPLY_CHARS).toWellFormed()}\n`;
  const where = lines ? `after ${lines.split("\n").length - 1} lines` : "inside its first line";
  return `${head}[cut ${where}: a reply holds ${MAX_REPLY_CHARS} characters; ask for a part]\n`;
}

export function textResult(text: string): CallToolResult {
  return { content: [{ type: "text", text }] };
}

export function failure(text: string): CallToolResult {
  return { ...textResult(text), isError: true };
}

/** A footer's way back for a reader that has a tool and perhaps no shell. */
export function retrievalBy(toolName: string): (id: string) => string {
  return (id) => `${toolName} tool, id=${id} [range=A-B | grep=RE]`;
}
