import type { Subprocess } from "bun";
import { withExactBytes } from "../../../system/arguments.ts";
import { messageOf, UserError } from "../../../system/errors.ts";
import { launchOf } from "../../../system/launch.ts";
import { groupOf, OWN_GROUP, type ProcessGroup } from "../../../system/process-group.ts";
import { statusOf } from "../../../system/windows.ts";
import { messageLines } from "../wire.ts";
import type { Upstream } from "./upstream.ts";

const KILL_AFTER_MS = 1000;

/** A server on standard streams. It gets a process group of its own, since launchers such as npx pass no signal on. */
export class ServerProcess implements Upstream {
  readonly exited: Promise<number>;
  private readonly child: Subprocess<"pipe", "pipe", "inherit">;
  private readonly group: ProcessGroup;

  constructor(argv: readonly string[]) {
    try {
      this.child = Bun.spawn({ ...launchOf(withExactBytes(argv)), ...OWN_GROUP, stdio: ["pipe", "pipe", "inherit"] });
    } catch (error) {
      throw new UserError(`cannot start ${argv[0]}: ${messageOf(error)}`);
    }
    this.group = groupOf(this.child);
    // What it left behind would hold its output open.
    this.exited = statusOf(this.child).finally(() => this.group.close());
  }

  messages(): AsyncIterable<Buffer> {
    return messageLines(this.child.stdout);
  }

  async send(line: Buffer | string): Promise<void> {
    try {
      await Promise.all([this.child.stdin.write(line), this.child.stdin.flush()]);
    } catch {
      // A write to a server that has gone needs no report: its exit status tells the story.
    }
  }

  end(): void {
    Promise.try(() => this.child.stdin.end()).catch(() => {});
  }

  /** Asks the whole group to end, and then ends it. */
  stop(signal: NodeJS.Signals = "SIGTERM"): void {
    this.group.signal(signal);
    setTimeout(() => this.group.close(), KILL_AFTER_MS);
  }
}
