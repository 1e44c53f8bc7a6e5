import {
  type McpServer,
  type ReadResourceResult,
  ResourceNotFoundError,
  ResourceTemplate,
} from "@modelcontextprotocol/server";
import { loadSettings } from "../../config/settings.ts";
import { show } from "../../store/show.ts";
import { UserError } from "../../system/errors.ts";
import type { Activity } from "./call.ts";
import type { WorkspaceFinder } from "./roots.ts";
import { capped } from "./tool.ts";
import { Workspace } from "./workspace.ts";

const JSON_TYPE = "application/json";
const TEXT_TYPE = "text/plain";

function json({ href }: URL, value: object): ReadResourceResult {
  return { contents: [{ uri: href, mimeType: JSON_TYPE, text: JSON.stringify(value) }] };
}

export function registerResources(server: McpServer, activity: Activity, findWorkspace: WorkspaceFinder): void {
  const session = { description: "What this server has digested since it started", mimeType: JSON_TYPE };
  server.registerResource("session", "tc://session", session, (uri) => json(uri, activity.totals));

  const settings = { description: "The settings in effect, and where each was set", mimeType: JSON_TYPE };
  server.registerResource("settings", "tc://settings", settings, async (uri, context) => {
    const workspace = await findWorkspace(context);
    if (!(workspace instanceof Workspace)) return workspace;
    const { filterFiles, pluginFiles, ...values } = loadSettings(workspace.cwd);
    const [filters, plugins] = [filterFiles, pluginFiles].map((files) => files.map(({ path }) => path));
    return json(uri, { ...values, filters, plugins });
  });

  const outputs = new ResourceTemplate("tc://outputs/{id}", {
    list: () => ({ resources: activity.totals.recentIds.map((id) => ({ name: id, uri: `tc://outputs/${id}` })) }),
  });
  const output = { description: "A stored output in full", mimeType: TEXT_TYPE };
  server.registerResource("output", outputs, output, async ({ href }, { id }) => {
    try {
      return { contents: [{ uri: href, mimeType: TEXT_TYPE, text: capped(await show(String(id), { via: "mcp" })) }] };
    } catch (error) {
      throw error instanceof UserError ? new ResourceNotFoundError(href, error.message) : error;
    }
  });
}
