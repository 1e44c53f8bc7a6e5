/**
 * The MCP front end, on the official SDK. `mcpServerFactory` makes the server for either transport and
 * any revision of the protocol. A `Tool` in tools/ only maps its arguments to a library call, inside the
 * client's `Workspace`. proxy/ stands in front of other servers.
 */
import { type McpRequestContext, McpServer, type ServerContext } from "@modelcontextprotocol/server";
import { version } from "../../../package.json";
import { loadSettings } from "../../config/settings.ts";
import { UserError } from "../../system/errors.ts";
import { isFolder } from "../../system/files.ts";
import { Activity, type Call } from "./call.ts";
import { registerResources } from "./resources.ts";
import { workspaceFinder } from "./roots.ts";
import { toolsFor } from "./tools/index.ts";
import { Workspace } from "./workspace.ts";

function progressOf({ mcpReq }: ServerContext): Call["progress"] {
  const progressToken = mcpReq._meta?.progressToken;
  let progress = 0;
  return (message) => {
    if (progressToken === undefined) return;
    const params = { progressToken, progress: ++progress, message };
    // A client that has gone cancels the call by itself.
    mcpReq.notify({ method: "notifications/progress", params }).catch(() => {});
  };
}

/** `roots` are folders that the user chose in place of the client's. The list of tools is settled here. */
export function mcpServerFactory(roots: readonly string[]): (context: McpRequestContext) => McpServer {
  const missing = roots.find((root) => !isFolder(root));
  if (missing !== undefined) throw new UserError(`--root ${missing} is not a folder`);
  const tools = Object.entries(toolsFor(loadSettings()));
  const activity = new Activity();

  return ({ era }) => {
    const capabilities = { tools: { listChanged: false }, resources: { listChanged: false } };
    const server = new McpServer({ name: "tc", version }, { capabilities });
    const findWorkspace = workspaceFinder(server, era, roots);
    for (const [name, { description, inputSchema, annotations, call }] of tools) {
      server.registerTool(name, { description, inputSchema, annotations }, async (args, context) => {
        const workspace = await findWorkspace(context);
        if (!(workspace instanceof Workspace)) return workspace;
        return call(args, { workspace, activity, signal: context.mcpReq.signal, progress: progressOf(context) });
      });
    }
    registerResources(server, activity, findWorkspace);
    return server;
  };
}
