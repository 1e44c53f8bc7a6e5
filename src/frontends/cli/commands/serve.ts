import { Command, Option } from "clipanion";
import { DEFAULT_PORT } from "../../http/feature.ts";
import { STDERR, STDOUT, write } from "../io.ts";
import { portNumber, wholeNumber } from "../options.ts";
import { stopSignal } from "../stop-signal.ts";

class ServeCommand extends Command {
  static override paths = [["serve"]];
  static override usage = Command.Usage({
    category: "Servers",
    description: "Serve HTTP on loopback: the dashboard, metrics, MCP, POST /compress and the gateway",
    details: "Requests need the token that `tc serve token` prints. Each is logged as JSON on standard error.",
    examples: [
      [`On port ${DEFAULT_PORT}`, "$0 serve"],
      ["As a gateway to a model's API", "$0 serve --upstream https://api.openai.com/v1"],
      ["On any free port, with a log file", "$0 serve --port 0 2> requests.log"],
    ],
  });

  port = Option.String("--port", { description: `The port on 127.0.0.1: ${DEFAULT_PORT}, or 0 for any free one` });
  roots = Option.Array("--root", [], { description: "A folder that MCP tools may read, in place of the client's" });
  upstream = Option.String("--upstream", { description: "Be a gateway to the model API at this base URL" });
  retrieval = Option.String("--retrieval", {
    description: "What the gateway's footers say in place of `tc show {id}`",
  });
  maxBody = Option.String("--max-body", { description: "The largest request, in MiB (64)" });
  rate = Option.String("--rate", { description: "The most requests in a minute (60000)" });

  async execute(): Promise<void> {
    const port = portNumber(this.port, 0) ?? DEFAULT_PORT;
    const { serve } = await import("../../http/index.ts");
    const server = await serve({
      port,
      roots: this.roots.filter(Boolean),
      upstream: this.upstream,
      retrieval: this.retrieval,
      maxBodyBytes: (wholeNumber("--max-body", this.maxBody) ?? 64) * 2 ** 20,
      requestsPerMinute: wholeNumber("--rate", this.rate) ?? 60_000,
      log: (line) => write(STDERR, line),
    });
    const stopped = stopSignal();
    const links = Object.entries(server.links).map(([name, link]) => `${name}: ${link}\n`);
    write(STDOUT, `listening on ${server.url}; \`tc serve token\` prints the bearer token\n${links.join("")}`);
    await stopped;
    await server.close();
  }
}

class TokenCommand extends Command {
  static override paths = [["serve", "token"]];
  static override usage = Command.Usage({
    category: "Servers",
    description: "Print the bearer token of tc serve",
    examples: [["In a request", 'curl -H "Authorization: Bearer $($0 serve token)" 127.0.0.1:7483/health']],
  });

  async execute(): Promise<void> {
    const { serveToken } = await import("../../http/token.ts");
    write(STDOUT, `${serveToken()}\n`);
  }
}

class LinkCommand extends Command {
  static override paths = [["serve", "link"]];
  static override usage = Command.Usage({
    category: "Servers",
    description: "Print the link to the dashboard of tc serve",
    examples: [["For a server on another port", "$0 serve link --port 8080"]],
  });

  port = Option.String("--port", { description: `The server's port (${DEFAULT_PORT})` });

  async execute(): Promise<void> {
    const { linkTo } = await import("../../http/token.ts");
    write(STDOUT, `${linkTo("dashboard", portNumber(this.port, 1) ?? DEFAULT_PORT)}/\n`);
  }
}

export default [ServeCommand, TokenCommand, LinkCommand];
