import { Gauge, Registry } from "prom-client";
import { ledgerGauges } from "../../../store/ledger/index.ts";

/** The ledger's metrics as they are now. */
export async function ledgerRegistry(): Promise<Registry> {
  const registry = new Registry();
  for (const { name, help, samples } of await ledgerGauges()) {
    // prom-client would report 0 for a gauge that has no value yet, and a fidelity of 0 is not "unknown".
    if (!samples.length) continue;
    const gauge = new Gauge({ name, help, labelNames: Object.keys(samples[0].labels), registers: [registry] });
    for (const { labels, value } of samples) gauge.set(labels, value);
  }
  return registry;
}
