import { Command } from "clipanion";
import { emit } from "../io.ts";

class MetricsCommand extends Command {
  static override paths = [["metrics"]];
  static override usage = Command.Usage({
    category: "The ledger and conversations",
    description: "Print the ledger as Prometheus metrics",
    details: "`tc serve` has the same at /metrics, with those of its own requests.",
    examples: [["For node_exporter's textfile collector", "$0 metrics > tc.prom"]],
  });

  async execute(): Promise<void> {
    const { ledgerRegistry } = await import("../../http/metrics/registry.ts");
    emit(await (await ledgerRegistry()).metrics());
  }
}

export default [MetricsCommand];
