// The hot loops of tc, one kernel per file. `scan` is a stream with state; the others are pure
// functions of a text whose lines each end in "\n". src/kernel/ is the only caller.
export { rankLines } from "./bm25";
export { firstOccurrences, repeatedBlocks } from "./dedup";
export { foldLines } from "./fold";
export { compileLiterals, findLiterals } from "./literals";
export { release, releaseScratch, scratch } from "./memory";
export {
  closeScanner,
  keepLines,
  openScanner,
  sampleWith,
  scanLines,
  scannerInput,
  scannerResult,
} from "./scan";
export { countTokens, countTokensByLine } from "./tokens";
