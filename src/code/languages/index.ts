/**
 * The list of languages, and how a file's name picks one. A language's reader loads when a file needs
 * it: a table of node types over a tree-sitter grammar (grammars.ts), keywords (keywords.ts), or a
 * document reader (../documents/).
 */
import { basename } from "node:path";
import type { Reader } from "../types.ts";
import type { GRAMMARS } from "./grammars.ts";

export interface Language {
  name: string;
  /** Lower-case extensions, with their dot, and whole file names. */
  files: string[];
  /** Programs, as opposed to documents and data. */
  isCode?: boolean;
  hasGrammar?: boolean;
  load(): Promise<Reader>;
}

const parsed = (name: string, files: string, grammar: keyof typeof GRAMMARS): Language => ({
  name,
  files: files.split(" "),
  isCode: true,
  hasGrammar: true,
  load: async () => (await (await import("./syntax.ts")).syntaxReaders())(grammar),
});

const document = (name: string, files: string, load: () => Promise<{ default: Reader }>): Language => ({
  name,
  files: files.split(" "),
  load: async () => (await load()).default,
});

/** Markup with scripts inside it. */
const embedding = (name: string, files: string, reader: "componentReader" | "pageReader"): Language => ({
  name,
  files: files.split(" "),
  hasGrammar: true,
  load: async () => (await import("../documents/html.ts"))[reader](),
});

const LANGUAGES: readonly Language[] = [
  parsed("python", ".py .pyi .pyw .bzl", "python"),
  parsed("javascript", ".js .jsx .mjs .cjs", "javascript"),
  parsed("typescript", ".ts .mts .cts", "typescript"),
  parsed("tsx", ".tsx", "tsx"),
  parsed("go", ".go", "go"),
  parsed("rust", ".rs", "rust"),
  parsed("java", ".java", "java"),
  parsed("c", ".c .h", "cpp"),
  parsed("c++", ".cc .cpp .cxx .c++ .hh .hpp .hxx .cu .ino", "cpp"),
  parsed("c#", ".cs", "csharp"),
  parsed("ruby", ".rb .rake .gemspec rakefile gemfile", "ruby"),
  parsed("php", ".php", "php"),
  parsed("bash", ".sh .bash .zsh .bashrc .zshrc", "bash"),
  parsed("css", ".css", "css"),
  parsed("swift", ".swift", "swift"),
  parsed("kotlin", ".kt .kts", "kotlin"),
  parsed("dart", ".dart", "dart"),
  parsed("scala", ".scala .sc .sbt", "scala"),
  parsed("elixir", ".ex .exs", "elixir"),
  parsed("lua", ".lua", "lua"),
  parsed("zig", ".zig", "zig"),
  { name: "protobuf", files: [".proto"], isCode: true, load: async () => (await import("./keywords.ts")).PROTOBUF },
  { ...document("scss", ".scss .less", () => import("../documents/stylesheet.ts")), isCode: true },
  { ...embedding("vue", ".vue", "componentReader"), isCode: true },
  { ...embedding("svelte", ".svelte", "componentReader"), isCode: true },
  embedding("html", ".html .htm .xhtml", "pageReader"),
  document(
    "xml",
    ".xml .xsd .xsl .xslt .wsdl .svg .plist .xaml .resx .csproj .fsproj .vbproj .vcxproj .props .targets .nuspec .pom",
    () => import("../documents/xml.ts"),
  ),
  document("make", ".mk makefile gnumakefile", () => import("../documents/make.ts")),
  document("sql", ".sql", () => import("../documents/sql.ts")),
  document("markdown", ".md .markdown .mdx", () => import("../documents/markdown.ts")),
  document("rst", ".rst .rest", () => import("../documents/rst.ts")),
  document("json", ".json .jsonc .jsonl .ndjson .ipynb .geojson", () => import("../documents/json.ts")),
  document("yaml", ".yaml .yml", () => import("../documents/yaml.ts")),
  document("toml", ".toml cargo.lock poetry.lock uv.lock", () => import("../documents/toml.ts")),
  document(
    "ini",
    ".ini .cfg .cnf .editorconfig .gitconfig .gitmodules .flake8 .pylintrc .coveragerc .service .desktop",
    () => import("../documents/ini.ts"),
  ),
  document("csv", ".csv .tsv", () => import("../documents/csv.ts")),
  document("log", ".log .out", () => import("../documents/log.ts")),
];

const BY_FILE = new Map(LANGUAGES.flatMap((language) => language.files.map((file) => [file, language] as const)));

const INTERPRETERS: Record<string, string> = { python: ".py", node: ".js", ruby: ".rb", php: ".php", sh: ".sh" };
const SHEBANG = /^#!.{0,80}?[/ ](?:ba|z|da|k)?(python|node|ruby|php|sh)[\d.]*\s/;

/** The language that the file's name, or else its `#!` line, stands for. */
export function languageOf(path: string, text = ""): Language | undefined {
  // Rotated logs end in a number.
  const name = basename(path.toLowerCase()).replace(/(?<=\.log)\.[\d-]+$/, "");
  const extension = name.slice(Math.max(0, name.lastIndexOf(".")));
  return BY_FILE.get(name) ?? BY_FILE.get(extension) ?? BY_FILE.get(INTERPRETERS[SHEBANG.exec(text)?.[1] ?? ""]);
}

/** Whether a search of a folder knows this language's definitions. The keys of data would drown them. */
export const isIndexed = (language?: Language): language is Language =>
  language?.isCode === true || ["markdown", "rst", "sql", "make"].includes(language?.name ?? "");

export const LANGUAGE_NAMES: readonly string[] = LANGUAGES.map(({ name }) => name);

export function languageNamed(name: string): Language | undefined {
  return LANGUAGES.find((language) => language.name === name.toLowerCase()) ?? BY_FILE.get(`.${name.toLowerCase()}`);
}
