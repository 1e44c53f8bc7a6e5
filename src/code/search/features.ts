// Describes the blocks of the shortlisted files by numbers that mean the same in any project and language.
// Most are shares of the best value among the candidates, so a long query and a short one are on one scale.
import {
  type Block,
  CHANNELS,
  identifiersIn,
  SCORE,
  SCORES_PER_BLOCK,
  type ScoredBlocks,
  scoreBlocks,
} from "../../kernel/search.ts";
import { type Role, syntaxOf } from "../index/files.ts";
import type { WordIndex } from "../index/word-index.ts";
import { followLinks } from "./links.ts";
import { isInlineTest } from "./names.ts";
import { CHANNEL, type Query } from "./query.ts";
import { FIELD, type Shortlisted } from "./shortlist.ts";

export type Features = Record<string, number>;

export interface CandidateFile extends ScoredBlocks, Shortlisted {
  path: string;
  /** Its name without folders, extension or the marks of a test: `cart` for `tests/test_cart.py`. */
  subject: string;
  role: Role;
  /** The lines that frames or phrases of the query point at. */
  pointedLines: { line: number; weight: number; isFrame: boolean }[];
  features: Features;
}

export interface Candidate {
  file: CandidateFile;
  block: Block;
  /** From 0 to 1, by words alone. It picks the candidates, and those whose links are followed. */
  match: number;
  features: Features;
}

const BLOCKS_PER_FILE = 16;
const MOST_PHRASE_HITS = 5;
/** Keeps a feature near 0 when even the best candidate has next to nothing of it. In units of one term's weight. */
export const FLOOR = 2;
const TEST_MARKS = /^test_?|[._-]?(?:tests?|spec)$/g;

const ROLE_WORDS: Partial<Record<Role, RegExp>> = {
  test: /^(?:tests?|specs?)$/,
  example: /^(?:examples?|samples?|benchmarks?)$/,
  document: /^(?:docs|documentation|readme|changelog|guide|tutorial)$/,
  data: /^(?:config|configuration|settings?|workflow|ci|ya?ml|toml|dependency|dependencies)$/,
};

const { terms, title, whole, pairs } = CHANNEL;

const asksFor = (role: Role, query: Query): boolean =>
  !query.length && query.titleWords.some((word) => ROLE_WORDS[role]?.test(word));

function pointedLinesIn(
  { blocks }: ScoredBlocks,
  { mentions }: Shortlisted,
  query: Query,
): CandidateFile["pointedLines"] {
  const pointed = mentions.flatMap(({ line, depth }) => (line ? [{ line, weight: depth, isFrame: true }] : []));
  for (const phrase of query.phrases) {
    const found: number[] = [];
    for (let at = blocks.text.indexOf(phrase); at >= 0 && found.length <= MOST_PHRASE_HITS; ) {
      found.push(blocks.lineAt(at));
      at = blocks.text.indexOf(phrase, at + 1);
    }
    const weight = Math.min(1, phrase.length / 30) / Math.sqrt(found.length);
    pointed.push(...found.map((line) => ({ line, weight, isFrame: false })));
  }
  return pointed;
}

function readFiles(shortlisted: Shortlisted[], query: Query, index: WordIndex): CandidateFile[] {
  const read = shortlisted.flatMap((entry) => {
    const text = index.text(entry.file);
    return text ? [{ entry, text, syntax: syntaxOf(index.innerPath(entry.file), text) }] : [];
  });
  return scoreBlocks(read, query).map((scored, place) => {
    const { entry } = read[place];
    const [path, role] = [index.path(entry.file), index.role(entry.file)];
    const subject = stemOf(index.innerPath(entry.file)).toLowerCase().replace(TEST_MARKS, "");
    return {
      ...scored,
      ...entry,
      path,
      role,
      subject,
      pointedLines: pointedLinesIn(scored, entry, query),
      features: {},
    };
  });
}

/** A file's name without its extension. One that only stands for its folder takes the folder's. */
function stemOf(path: string): string {
  const [name, folder] = path.split("/").reverse();
  const stem = name.replace(/(?<=.)\.\w+$/, "");
  return folder && /^(?:__init__|index|mod|init)$/.test(stem) ? folder : stem;
}

/** Sets each of `sources` as a feature, as a share of the highest value that an item has. */
function addShares<Item extends { features: Features }>(
  items: Item[],
  sources: Record<string, (item: Item) => number>,
): void {
  for (const [name, source] of Object.entries(sources)) {
    const values = items.map(source);
    const scale = 1 / (Math.max(...values) + FLOOR);
    for (let at = 0; at < items.length; at++) items[at].features[name] = values[at] * scale;
  }
}

function describeFiles(files: CandidateFile[], query: Query, index: WordIndex): void {
  addShares(files, {
    fileTerms: ({ sums }) => sums[FIELD.text + terms],
    fileTitle: ({ sums }) => sums[FIELD.text + title],
    fileIdentifiers: ({ sums }) => sums[FIELD.text + whole],
    filePairs: ({ coverage }) => coverage[pairs],
    fileNamesTitle: ({ sums }) => sums[FIELD.names + title],
    fileNamesIdentifiers: ({ sums }) => sums[FIELD.names + whole],
    fileHasTitle: ({ coverage }) => coverage[title],
    pathTerms: ({ sums }) => sums[FIELD.path + terms],
    pathTitle: ({ sums }) => sums[FIELD.path + title],
    pathIdentifiers: ({ sums }) => sums[FIELD.path + whole],
  });
  const entries = new Map(query.holders.map((_, entry) => [query.keys[entry * 2], entry]));
  const has = (key: number, channel: number): boolean =>
    query.weights[(entries.get(key) ?? -1) * CHANNELS + channel] > 0;
  for (const { features, file, role, subject, mentions, pointedLines } of files) {
    const stem = identifiersIn(stemOf(index.innerPath(file)));
    const keys = stem.flatMap((identifier) => identifier.terms);
    const shareIn = (channel: number): number =>
      keys.filter((key) => has(key, channel)).length / Math.max(1, keys.length);
    features.fileNameInQuery = shareIn(terms) ** 2;
    features.fileNameInTitle = shareIn(title) ** 2;
    features.fileNameIsIdentifier = Number(stem.length === 1 && keys.length > 1 && has(stem[0].key, whole));
    // A name may run words together or shorten them: `typehints`, `ser`.
    features.fileNameIsLikeTitle = Number(
      query.titleWords.some(
        (word) => (word.length > 3 && subject.includes(word)) || (subject.length > 2 && word.startsWith(subject)),
      ),
    );
    features.roleIsAskedFor = Number(asksFor(role, query));
    features.fileIsMentioned = Number(mentions.length > 0);
    features.fileIsFrame = Math.max(0, ...mentions.map(({ depth }) => depth));
    features.fileHasPhrase = Math.max(0, ...pointedLines.map(({ weight, isFrame }) => (isFrame ? 0 : weight)));
    features.fileLength = Math.log(1 + index.lengths[file] / 200) / 4;
    for (const other of ["test", "example", "document", "data", "generated"])
      features[`${other}File`] = Number(role === other);
  }
}

const scoreOf = ({ blockScores }: CandidateFile, block: number, score: number): number =>
  blockScores[block * SCORES_PER_BLOCK + score];

/** The blocks of one file that match best by words, and those that the query points at. */
function bestBlocks(file: CandidateFile, count: number): Candidate[] {
  const pointed = new Set(file.pointedLines.map(({ line }) => file.blocks.ownerOf(line)));
  const ranked: { index: number; match: number }[] = [];
  for (let index = 0; index < file.blocks.count; index++) {
    let match = 0;
    for (let channel = 0; channel < CHANNELS; channel++) {
      match += scoreOf(file, index, SCORE.local + channel) + scoreOf(file, index, SCORE.name + channel);
    }
    if (match || pointed.has(index)) ranked.push({ index, match });
  }
  // A file that matches by its path alone is shown from its start.
  if (!ranked.length && file.blocks.count && (file.mentions.length || file.sums[FIELD.path + terms])) {
    ranked.push({ index: Math.max(0, file.blocks.ownerOf(1)), match: 0 });
  }
  return ranked
    .sort((a, b) => b.match - a.match)
    .filter(({ index }, place) => place < count || pointed.has(index))
    .map(({ index, match }) => ({ file, block: file.blocks.at(index), match, features: {} }));
}

function describeBlocks(candidates: Candidate[], query: Query): void {
  const score = (start: number, channel: number) => (candidate: Candidate) =>
    scoreOf(candidate.file, candidate.block.index, start + channel);
  addShares(candidates, {
    terms: score(SCORE.body, terms),
    title: score(SCORE.body, title),
    identifiers: score(SCORE.body, whole),
    pairs: score(SCORE.body, pairs),
    rareTerms: score(SCORE.local, terms),
    rareTitle: score(SCORE.local, title),
    rareIdentifiers: score(SCORE.local, whole),
    commentTerms: score(SCORE.comments, terms),
    commentTitle: score(SCORE.comments, title),
    nameTerms: score(SCORE.name, terms),
    nameTitle: score(SCORE.name, title),
    nameIdentifiers: score(SCORE.name, whole),
    namePairs: score(SCORE.name, pairs),
    linePairs: score(SCORE.line, pairs),
    outerName: ({ file, block }) => (block.parent < 0 ? 0 : scoreOf(file, block.parent, SCORE.name + whole)),
  });
  const best = Math.max(...candidates.map(({ match }) => match)) + FLOOR;
  const wantsTests = asksFor("test", query);
  for (const candidate of candidates) {
    const { file, block, features } = candidate;
    const pointed = file.pointedLines.filter(({ line }) => file.blocks.ownerOf(line) === block.index);
    candidate.match /= best;
    features.nameShare = scoreOf(file, block.index, SCORE.nameShare);
    features.nameIsQuery = Number(block.kind !== "declaration" && query.name === block.name);
    features.isFrame = Math.max(0, ...pointed.map(({ weight, isFrame }) => (isFrame ? weight : 0)));
    features.hasPhrase = Math.max(0, ...pointed.map(({ weight, isFrame }) => (isFrame ? 0 : weight)));
    features.length = Math.log(1 + scoreOf(file, block.index, SCORE.terms) / 10) / 4;
    features.inlineTest = Number(file.role === "source" && !wantsTests && isInlineTest(file.path, file.blocks, block));
    features.isFunction = Number(block.kind === "function");
    features.isType = Number(block.kind === "type");
    features.isDeclaration = Number(block.kind === "declaration");
  }
}

export function candidatesFor(shortlisted: Shortlisted[], query: Query, index: WordIndex, breadth = 1): Candidate[] {
  const files = readFiles(shortlisted, query, index);
  const perFile = Math.max(BLOCKS_PER_FILE * breadth, 60 / files.length);
  const candidates = files.flatMap((file) => bestBlocks(file, perFile));
  describeFiles(files, query, index);
  describeBlocks(candidates, query);
  followLinks(candidates, files);
  return candidates;
}
