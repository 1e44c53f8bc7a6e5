import { Command, Option } from "clipanion";
import { UserError } from "../../../system/errors.ts";
import { DESCRIPTION_STYLES } from "../../mcp/proxy/descriptions.ts";
import type { Upstream } from "../../mcp/proxy/upstream.ts";
import { STDERR, write } from "../io.ts";
import { choiceOf, wholeNumber } from "../options.ts";
import { stopSignal } from "../stop-signal.ts";

class McpCommand extends Command {
  static override paths = [["mcp"]];
  static override usage = Command.Usage({
    category: "Servers",
    description: "Serve MCP on standard input and output",
    details: "File tools stay inside the client's roots. The run tool is off until `tc config set mcp.run true`.",
    examples: [
      ["As an agent starts it", "$0 mcp"],
      ["For a client that names no roots", "$0 mcp --root ~/code/shop"],
    ],
  });

  roots = Option.Array("--root", [], { description: "A folder that tools may read, in place of the client's roots" });

  async execute(): Promise<void> {
    const { mcpServerFactory } = await import("../../mcp/index.ts");
    const { serveOnStdio } = await import("../../mcp/stdio.ts");
    const factory = mcpServerFactory(this.roots.filter(Boolean));
    await Promise.race([serveOnStdio(factory, (error) => write(STDERR, `tc: ${error.message}\n`)), stopSignal()]);
  }
}

class ProxyCommand extends Command {
  static override paths = [["mcp", "proxy"]];
  static override usage = Command.Usage({
    category: "Servers",
    description: "Digest the results of another MCP server",
    details: "It adds a tc_show tool. Errors, images, structured content and the client's messages pass unchanged.",
    examples: [
      ["In place of the server's own command", "$0 mcp proxy -- npx -y @modelcontextprotocol/server-filesystem ."],
      ["A remote server", `$0 mcp proxy --header 'Authorization: Bearer \${TOKEN}' https://mcp.example.com/mcp`],
      ["One sentence for each tool", "$0 mcp proxy --descriptions brief -- ./server"],
      ["The tools for a task first", "$0 mcp proxy --intent 'review pull requests' -- ./server"],
    ],
  });

  descriptions = Option.String("--descriptions", { description: "short (the default), brief or verbatim" });
  intent = Option.String("--intent", { description: "List the tools that match this first, and the others in brief" });
  memory = Option.Boolean("--memory", false, {
    description: "Refer to results already sent. Only for a client that never compacts or shares the connection",
  });
  budget = Option.String("--budget", { description: "Tokens for context in each digest" });
  lossless = Option.Boolean("--lossless", { description: "Only clean and factor: hide no line" });
  headers = Option.Array("--header", [], {
    description: `For a remote server: 'Name: value', where \${NAME} is a variable`,
  });
  server = Option.Rest({ name: "server" });

  private async connect(): Promise<Upstream> {
    const [first, ...rest] = this.server;
    if (!/^https?:\/\//i.test(first)) {
      if (this.headers.length) throw new UserError("--header is for a server's URL.");
      return new (await import("../../mcp/proxy/process.ts")).ServerProcess(this.server);
    }
    if (rest.length || !URL.canParse(first)) throw new UserError("give one URL, such as https://mcp.example.com/mcp");
    const { headersFrom } = await import("../../mcp/proxy/headers.ts");
    return new (await import("../../mcp/proxy/remote.ts")).RemoteServer(new URL(first), headersFrom(this.headers));
  }

  async execute(): Promise<number> {
    if (!this.server.length) throw new UserError("name the server's command or URL: tc mcp proxy -- SERVER ARG…");
    const descriptions = choiceOf("--descriptions", this.descriptions, DESCRIPTION_STYLES) ?? "short";
    const { intent, lossless } = this;
    const session = this.memory ? `mcp-proxy-${crypto.randomUUID()}` : undefined;
    const options = { descriptions, intent, lossless, session, budget: wholeNumber("--budget", this.budget) };
    const { proxy } = await import("../../mcp/proxy/index.ts");
    const stopped = stopSignal();
    return proxy(await this.connect(), options, stopped);
  }
}

export default [McpCommand, ProxyCommand];
