// Features from what the code says of itself: a good match points at what it calls and at its callers, and a
// matching test at the file that it tests. Calls are matched by name.
import type { Candidate, CandidateFile } from "./features.ts";

const FOLLOWED_MATCHES = 4;
/** A shorter name is too often part of another, or a plain word. */
const SHORTEST_NAME = 6;

function raise({ features }: Candidate | CandidateFile, feature: string, value: number): void {
  features[feature] = Math.max(features[feature], value);
}

/** The indexes of the file's blocks that hold the text. */
function blocksHolding({ blocks }: CandidateFile, text: string): Set<number> {
  const owners = new Set<number>();
  for (let at = blocks.text.indexOf(text); at >= 0; at = blocks.text.indexOf(text, at + 1)) {
    owners.add(blocks.ownerOf(blocks.lineAt(at)));
  }
  return owners;
}

function markCallees({ file, block, match }: Candidate, namesakes: Map<string, Candidate[]>): void {
  for (const name of new Set(file.blocks.lines(block.head, block.end).match(/\w{3,}/g))) {
    const callees = name === block.name ? [] : (namesakes.get(name) ?? []);
    for (const callee of callees) raise(callee, "calledByMatch", match / callees.length);
  }
}

function markCallers(leader: Candidate, candidates: Candidate[], files: CandidateFile[]): void {
  const holders = new Map(files.map((file) => [file, blocksHolding(file, leader.block.name)]));
  const callers = candidates.filter((other) => other !== leader && holders.get(other.file)?.has(other.block.index));
  for (const caller of callers) raise(caller, "callsMatch", leader.match / Math.sqrt(callers.length));
  for (const [file, { size }] of holders) if (size && file !== leader.file) raise(file, "fileUsesMatch", leader.match);
}

export function followLinks(candidates: Candidate[], files: CandidateFile[]): void {
  for (const { features } of candidates) Object.assign(features, { calledByMatch: 0, callsMatch: 0 });
  const tests = files.filter(({ role }) => role === "test");
  for (const { features, subject, role } of files) {
    const own = role === "source" && subject ? tests.filter((test) => test.subject.includes(subject)) : [];
    features.testedByMatch = Math.max(0, ...own.map((test) => test.features.fileTerms));
    features.fileUsesMatch = 0;
  }
  const leaders = candidates.filter(({ file }) => file.role === "source").sort((a, b) => b.match - a.match);
  const namesakes = Map.groupBy(candidates, ({ block }) => block.name);
  for (const leader of leaders.slice(0, FOLLOWED_MATCHES)) markCallees(leader, namesakes);
  const named = leaders.filter(({ block }) => block.name.length >= SHORTEST_NAME);
  for (const leader of named.slice(0, FOLLOWED_MATCHES)) markCallers(leader, candidates, files);
}
