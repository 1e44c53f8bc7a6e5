import { Command, Option } from "clipanion";
import { loadSettings, storeSettings } from "../../../config/settings.ts";
import { counted } from "../../../digest/lines.ts";
import { eraseAll, type GcReport, gc } from "../../../store/gc.ts";
import { emit } from "../io.ts";

function amount({ outputs, bytes }: GcReport["kept"]): string {
  return `${counted(outputs, "outputs")} (${(bytes / 2 ** 20).toFixed(1)} MB)`;
}

class GcCommand extends Command {
  static override paths = [["gc"]];
  static override usage = Command.Usage({
    category: "Digests and originals",
    description: "Remove expired originals, or everything",
    details: "tc prunes its store by itself, a little at a time. This does it all now.",
    examples: [
      ["Apply the limits of age and size", "$0 gc"],
      ["Erase every output, record and cache", "$0 gc --all"],
    ],
  });

  all = Option.Boolean("--all", {
    description: "Erase every output, record, cache and unneeded backup; keep settings",
  });
  json = Option.Boolean("--json", { description: "Print the counts as JSON" });

  async execute(): Promise<void> {
    const report = this.all ? eraseAll() : gc(storeSettings(loadSettings()));
    if (this.all) (await import("../../agents/setup/receipts.ts")).eraseUnneededBackups();
    emit(`${this.json ? JSON.stringify(report) : `Removed ${amount(report.removed)}, kept ${amount(report.kept)}.`}\n`);
  }
}

export default [GcCommand];
