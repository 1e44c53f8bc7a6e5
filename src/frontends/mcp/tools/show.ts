import * as z from "zod";
import { show } from "../../../store/show.ts";
import { type Tool, tool } from "../tool.ts";

const text = z.string().optional();

/** `session` is the context that the ledger counts the fetch against. */
export function showTool(session?: string): Tool<unknown> {
  return tool({
    description: "What a digest hid, by the id in its last line.",
    input: {
      id: z.string(),
      range: text.describe("A-B"),
      grep: text,
      context: z.int().min(0).optional(),
      field: text.describe("JSON path a.0.b"),
    },
    call: ({ id, ...options }) => show(id, { ...options, session, via: "mcp" }),
  });
}
