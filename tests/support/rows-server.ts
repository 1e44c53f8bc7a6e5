// An MCP server on stdio whose one tool prints a long log.
import { McpServer } from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";

const server = new McpServer({ name: "rows", version: "1.0.0" });
server.registerTool("log", { inputSchema: z.object({ lines: z.number() }) }, ({ lines }) => {
  const rows = Array.from({ length: lines }, (_, index) => `checked item ${index + 1} of the catalogue\n`);
  return { content: [{ type: "text", text: `${rows.join("")}finished with status 0\n` }] };
});
await server.connect(new StdioServerTransport());
