import { Command, Option } from "clipanion";
import { doctor, type Finding } from "../../agents/setup/doctor.ts";
import { emit } from "../io.ts";

function asText(findings: Finding[]): string {
  const sections = [...Map.groupBy(findings, ({ subject }) => subject)];
  const line = ({ level, text }: Finding): string => `  ${level.padEnd(5)} ${text}\n`;
  return sections.map(([subject, own]) => `${subject}\n${own.map(line).join("")}`).join("");
}

class DoctorCommand extends Command {
  static override paths = [["doctor"]];
  static override usage = Command.Usage({
    category: "Agents",
    description: "Check that each agent's set-up is intact and works",
    details:
      "Compares tc's entries with what `tc init` writes, sends a made-up output down each route and fetches its original back, and says how to mend each fault. Exits 1 if there is one.",
    examples: [["Check the user's and this project's set-up", "$0 doctor"]],
  });

  json = Option.Boolean("--json", false, { description: "Print the findings as JSON" });

  async execute(): Promise<number> {
    const findings = await doctor();
    emit(this.json ? `${JSON.stringify(findings)}\n` : asText(findings));
    return findings.some(({ level }) => level === "fault") ? 1 : 0;
  }
}

export default [DoctorCommand];
