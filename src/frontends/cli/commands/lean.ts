import { isatty } from "node:tty";
import { Command, Option } from "clipanion";
import { replyBudget } from "../../../conversation/transcripts/lean.ts";
import { UserError } from "../../../system/errors.ts";
import { emit, readAll, STDIN } from "../io.ts";

const LARGEST_MEGABYTES = 64;

class LeanCommand extends Command {
  static override paths = [["lean"]];
  static override usage = Command.Usage({
    category: "The ledger and conversations",
    description: "Suggest how long the reply to a message should be",
    details: "A heuristic on the wording of an English message, which is given as words or on standard input.",
    examples: [
      ["For a question", '$0 lean "Why does the login test fail?"'],
      ["For a program", "$0 lean --json < message.txt"],
    ],
  });

  json = Option.Boolean("--json", false, { description: "Print the budget as JSON" });
  words = Option.Rest({ name: "message" });

  async execute(): Promise<void> {
    const isGiven = this.words.length > 0 && this.words.join() !== "-";
    if (!isGiven && isatty(STDIN)) throw new UserError('Give a message: tc lean "Why does the test fail?"');
    const budget = replyBudget(isGiven ? this.words.join(" ") : readAll(STDIN, LARGEST_MEGABYTES).toString());
    const basis = `A heuristic, from the wording alone (${budget.features.join("; ")}).`;
    const text = `Reply budget: ${budget.tokens} tokens\n${basis}\nTo ask for it: ${budget.instruction}`;
    emit(`${this.json ? JSON.stringify(budget) : text}\n`);
  }
}

export default [LeanCommand];
