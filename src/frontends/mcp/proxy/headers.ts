// The HTTP headers of requests to a remote server.
import { UserError } from "../../../system/errors.ts";
import { type Json, membersOf } from "../wire.ts";

/** Reads `Name: value` options. `${NAME}` stands for a variable, which keeps a token out of the list of processes. */
export function headersFrom(options: readonly string[]): Headers {
  const variable = (_whole: string, name: string): string => {
    const value = process.env[name];
    if (!value) throw new UserError(`--header names the variable ${name}, which is not set.`);
    return value.trim();
  };
  const headers = new Headers();
  for (const option of options) {
    const [, name, template] = /^([\w-]+):(.*)$/s.exec(option) ?? [];
    const value = template?.replace(/\$\{(\w+)\}/g, variable);
    // The message leaves out the value, which is often a secret.
    if (!name || /[^\t -~]/.test(value)) throw new UserError("--header takes one line of ASCII, as in 'Name: value'.");
    headers.append(name, value);
  }
  return headers;
}

function encoded(text: string): string {
  const isPlain = /^[!-~](?:[\t -~]*[!-~])?$/.test(text) && !text.startsWith("=?base64?");
  return isPlain ? text : `=?base64?${Buffer.from(text).toString("base64")}?=`;
}

function mirrored(schema: unknown, value: unknown): [string, string][] {
  if (value === undefined || value === null) return [];
  const { properties, "x-mcp-header": name } = membersOf(schema);
  if (typeof name === "string")
    return [[`Mcp-Param-${name}`, encoded(typeof value === "string" ? value : JSON.stringify(value))]];
  return Object.entries(membersOf(properties)).flatMap(([key, inner]) => mirrored(inner, membersOf(value)[key]));
}

/** Over HTTP, the arguments that a tool's schema marks with `x-mcp-header` must also be sent as headers. */
export class ParameterHeaders {
  private readonly schemas = new Map<unknown, unknown>();

  learn(tools: unknown): void {
    for (const { name, inputSchema } of [tools].flat().map(membersOf)) this.schemas.set(name, inputSchema);
  }

  of({ method, params }: Json): Record<string, string> {
    const { name, arguments: values } = membersOf(params);
    return method === "tools/call" ? Object.fromEntries(mirrored(this.schemas.get(name), values)) : {};
  }
}
