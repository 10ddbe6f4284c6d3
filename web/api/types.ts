// The whole contract of the JavaScript API. Each data shape mirrors a type in the Go package `core`.

export type FormatId = "eliza" | "character" | "letta" | "aistack" | "agentfy" | "openclaw";

export interface FormatInfo {
  id: FormatId;
  /** The name people know it by, such as "Eliza archive". */
  name: string;
  /** The extension of the files Unbale writes, with its dot. */
  extension: string;
  description: string;
  /** The format has encryption of its own, so writing it always needs a password. */
  sealed: boolean;
  /** What to do at the destination with a saved file. */
  steps: string[];
}

/** One file of a folder. `path` uses forward slashes. */
export interface InputFile {
  path: string;
  data: Uint8Array | Blob;
  executable?: boolean;
  /** A link or a device. Its data is not read, and the report says that it stayed behind. */
  link?: boolean;
}

/** An archive or a folder. It is never changed or detached. */
export type Input = Blob | Uint8Array | InputFile[];

export interface Progress {
  stage: "decrypting" | "unpacking" | "reading" | "scanning" | "writing" | "packing" | "encrypting" | "sending" | "receiving";
  done: number;
  /** 0 where the amount of work is unknown. */
  total: number;
}

export interface CallOptions {
  signal?: AbortSignal;
  /** An error that it throws is logged, and the work goes on. */
  onProgress?: (progress: Progress) => void;
}

/** What opening may cost. Callers may lower any limit; only `ageWorkFactor` may be raised, to 20. */
export interface Limits {
  packedBytes?: number;
  unpackedBytes?: number;
  entries?: number;
  records?: number;
  values?: number;
  depth?: number;
  iterations?: number;
  ageWorkFactor?: number;
}

export interface OpenOptions extends CallOptions {
  /** Used exactly as given. Ignored if the file is not encrypted. */
  password?: string;
  /** The text of an age identity file, for a file encrypted to a public key. */
  identity?: string;
  limits?: Limits;
}

export interface Counts {
  memories: number;
  conversations: number;
  /** What people and the agent said to each other. Tool calls and machine packets are not counted. */
  messages: number;
  documents: number;
  skills: number;
  tools: number;
  schedules: number;
}

export interface AgentSummary {
  name: string;
  description: string;
  model: string;
  /** It works behind another agent and no person talks to it. */
  background: boolean;
  counts: Counts;
}

export interface Summary {
  format: FormatId;
  /** Which generation of the format this is, such as "payload v2" or "legacy layout". */
  layout: string;
  encrypted: boolean;
  /** Of the input's bytes; for a folder, of its paths and contents. */
  sha256: string;
  size: number;
  unpackedSize: number;
  /** Names of the credentials that the agent uses. Never their values. */
  credentials: string[];
  agents: AgentSummary[];
  /** How many records the file has, under the format's own names for them. */
  records: Record<string, number>;
  /** Where the file contradicts its own checksums. */
  warnings: string[];
}

export interface Overview {
  /** What takes the space, largest first. `other` is ids, settings and the format's own syntax. */
  space: { kind: string; bytes: number }[];
  /** Messages in equal spans of time, at most 60 of them. `start` is ISO 8601. */
  activity: { start: string; messages: number }[];
  /** The length of one such span. */
  spanMs: number;
}

/** `instructions` is the prompt and persona; `timeline` is messages together with tool calls and summaries. */
export type ListKind = keyof Counts | "instructions" | "timeline" | "people" | "logs" | "files";

export interface ListOptions extends CallOptions {
  offset?: number;
  /** 100 by default, 1,000 at most. */
  limit?: number;
  /** Keeps the rows whose title or text holds this, in any letter case. */
  search?: string;
  /** An agent's name or its position from 0. All agents by default. */
  agent?: string | number;
  /** The `id` of a row of `conversations`. */
  conversation?: string;
  /** The `id` of a row of `skills`. It makes `files` list that skill's own. */
  skill?: string;
  /** Keeps only the row with this id. */
  id?: string;
  /** Keeps the rows that hold this place, as a problem or a finding names it. */
  at?: { file?: string; path: string };
  /** Cuts each row's text to this many bytes. Whole by default. */
  maxText?: number;
}

export interface Row {
  /** Stable for the same input. `ExportOptions.remove` takes it. */
  id: string;
  /** Position in `summary.agents`. */
  agent: number;
  /** A label, a name, or who spoke. */
  title: string;
  text: string;
  truncated?: boolean;
  /** `Edits.text` can replace its text. */
  editable?: boolean;
  /** Messages: `user`, `assistant`, `tool` or `summary`. Memories: their place. Tools: their type. */
  role?: string;
  /** One more line: a description, a schedule, a tool's result, the agent's private thought. */
  detail?: string;
  /** ISO 8601. */
  time?: string;
  conversation?: string;
  /** Messages in a conversation or by a person; files in a skill; bytes in a file. */
  count?: number;
  file?: string;
  path?: string;
}

export interface Page {
  /** Rows that match, on all pages. */
  total: number;
  items: Row[];
}

export interface Problem {
  code: string;
  /** Within a package, the file that has the problem. */
  file?: string;
  /** Such as `entities.3.id`; empty for the whole file. */
  path: string;
  message: string;
  /** Exporting repairs it, unless `exact` is set. */
  mendable: boolean;
}

export interface Validation {
  /** The format's own importer takes the file as it is, and loses nothing. */
  valid: boolean;
  /** The first 1,000. */
  problems: Problem[];
  problemCount: number;
  /** True of the file, but no reason to refuse it. */
  warnings: string[];
  /** What an import would create, under the importer's own names. */
  creates: Record<string, number>;
  /** Names of the credentials still to enter after an import. */
  credentials: string[];
  /** Eliza only: the size that its own estimate gives for this agent. */
  estimatedBytes?: number;
  /** aistack only: where an import files the memories. */
  namespace?: string;
}

export interface Finding {
  rule: string;
  class: "secret" | "personal" | "risk";
  severity: "info" | "low" | "high";
  reason: string;
  file: string;
  path: string;
  line: number;
  /** The text around the finding, with every secret masked. */
  excerpt: string;
  /** The same for the same finding in a later copy. `ExportOptions.redact` takes it. */
  fingerprint: string;
  /** Every export removes it, unless `keepSecrets` is set. */
  removed: boolean;
  /** It is a piece of text, so `ExportOptions.redact` can remove it. */
  removable: boolean;
}

export interface Scan {
  findings: Finding[];
  /** Findings past the listing limit, which are counted and still removed. */
  unlisted: number;
  /** What could not be searched, such as a binary or nested file. */
  unsearched: { file: string; path: string; reason: string }[];
  /** What was looked for. No scan shows that a bundle is safe. */
  checked: string[];
}

export type Omittable = keyof Counts | "logs";

/** A model for a Letta output to run on. What is left out comes from the source or from a default. */
export interface ModelSettings {
  /** `provider/model`, such as `openai/gpt-4o-mini`. */
  handle?: string;
  endpoint?: string;
  contextWindow?: number;
  embedding?: string;
  embeddingEndpoint?: string;
  embeddingDimension?: number;
}

/** When a memory reaches the model. All but `recall` are always in its context. */
export type Place = "instructions" | "persona" | "user" | "context" | "recall";

/** An Eliza character, in the spelling of Eliza's own character API. */
export interface Character {
  name: string;
  username: string;
  system: string;
  bio: string[];
  adjectives: string[];
  topics: string[];
  style: { all: string[]; chat: string[]; post: string[] };
  postExamples: string[];
  messageExamples: { examples: { name: string; content: { text: string; actions?: string[] } }[] }[];
}

export interface CharacterCheck {
  problems: { path: string; message: string }[];
  /** The length and the limit of each field that has a limit, by path. */
  lengths: Record<string, { length: number; limit: number }>;
}

/** Whatever is not named here keeps its bytes. */
export interface Edits {
  /** New text by the id of an `editable` row. */
  text?: Record<string, string>;
  /** A new place by the id of a memory's row. It decides where a conversion puts the memory. */
  place?: Record<string, Place>;
  /** New values for these fields, if the source is an Eliza archive or character. */
  character?: Partial<Character>;
}

export interface ExportOptions extends CallOptions {
  /** The source's format by default. */
  format?: FormatId;
  /** Seals an Eliza archive; wraps any other format in age. 12 characters at least. */
  password?: string;
  /** An age public key to encrypt to. */
  recipient?: string;
  /** A new name for the agent. */
  name?: string;
  /** Which of several agents: its name or its position from 0. */
  agent?: string | number;
  omit?: Omittable[];
  /** Ids of rows to leave out. A person's row takes their messages with it. */
  remove?: string[];
  /** Leaves out messages, dated memories and logs from before this ISO 8601 date. */
  before?: string;
  /** Leaves out these people with all they said: their names, or the ids of their rows. */
  omitPeople?: string[];
  /** Leaves out everyone but this person: their name, or the id of their row. */
  onlyPerson?: string;
  /** Keeps the name, instructions, persona, skills and tools, and nothing else. */
  public?: boolean;
  /** Fingerprints of further findings to remove. */
  redact?: string[];
  /** Removes every finding of the class `personal`. */
  redactPersonal?: boolean;
  /** Keeps credentials. Allowed only when the output is encrypted. */
  keepSecrets?: boolean;
  /** Carries logs into another format. */
  includeLogs?: boolean;
  /** Carries an Agentfy package's browser logins. Needs `keepSecrets`. */
  includeBrowserState?: boolean;
  /** Turns mending off. */
  exact?: boolean;
  freshIds?: boolean;
  /** aistack only. */
  gzip?: boolean;
  model?: ModelSettings;
  edits?: Edits;
}

export interface ReportItem {
  kind: string;
  outcome: "kept" | "changed" | "dropped";
  count: number;
  reason: string;
  /** The first few by name. */
  names?: string[];
  /** Where they stand in the source; `*` is any position or key. */
  paths?: string[];
}

export interface Report {
  items: ReportItem[];
  /** Names to enter at the destination. */
  credentials: string[];
  /** What to know before importing, such as an importer that will refuse the size. */
  warnings: string[];
}

export interface Plan {
  report: Report;
  fileName: string;
  /** Before compression and encryption. */
  unpackedSize: number;
}

export interface Output {
  file: File;
  report: Report;
}

export interface Change {
  kind: string;
  change: "added" | "removed" | "changed";
  name: string;
  /** For text: the lines that differ, with some around them. */
  lines?: { op: "+" | "-" | " "; text: string }[];
}

export interface Diff {
  same: boolean;
  /** The first 1,000 of each kind. */
  changes: Change[];
  unlisted: number;
}

/** How to reach a server. Nothing here is stored. */
export interface Connection extends CallOptions {
  /** For Eliza and Letta, the server's base address; otherwise the whole URL. */
  url: string;
  /** Sent as a bearer token. */
  token?: string;
  headers?: Record<string, string>;
  /** Sends the browser's cookies for that server. */
  cookies?: boolean;
  /** Allows plain HTTP to this one host. Loopback needs no permission. */
  allowHttp?: string;
  /** In milliseconds; five minutes by default. */
  timeout?: number;
}

export interface SendOptions extends ExportOptions, Connection {
  /**
   * `eliza` and `letta` are those servers' import routes, and ignore `password`: Eliza gets a one-time one.
   * `multipart` and `raw` send the chosen format anywhere, encrypted if asked.
   */
  target: "eliza" | "letta" | "multipart" | "raw";
  /** `multipart` and `raw`: POST by default. */
  method?: "POST" | "PUT";
  /** `multipart`: the name of the file's field, `file` by default. */
  field?: string;
  /** `multipart` and `letta`: further fields of the form. */
  fields?: Record<string, string>;
  /** `letta`: lets the file's tools overwrite the server's own of the same name. */
  overrideTools?: boolean;
  /** Called before anything is sent. Answering false cancels. */
  confirm?: (request: Prepared) => boolean | Promise<boolean>;
}

/** A request that is ready for `fetch`. */
export interface Prepared {
  url: string;
  method: string;
  headers: Record<string, string>;
  body: Blob;
  host: string;
  /** What that host will be able to read, in a sentence. */
  disclosure: string;
  report: Report;
  /** What the import should create. */
  expected: Record<string, number>;
}

export interface Receipt {
  host: string;
  status: number;
  agentIds: string[];
  /** What the server says that it created, beside what we expected. */
  counts: Record<string, number>;
  expected: Record<string, number>;
  /** What has happened, and what is left to do. */
  notes: string[];
  report: Report;
}

export interface ApplyOptions extends ExportOptions, Connection {
  /** Must save the running agent's present character. Nothing is changed unless it succeeds. */
  saveOld: (character: File) => void | Promise<void>;
  confirm?: SendOptions["confirm"];
}

export interface Estimate {
  estimatedBytes: number;
  counts: Record<string, number>;
}

export interface GenerateOptions extends CallOptions {
  field: "bio" | "system" | "style" | "chatExamples" | "postExamples";
  mode: "append" | "replace";
  character: Character;
}

/** A running Eliza instance. */
export interface ElizaServer {
  estimate(options?: CallOptions): Promise<Estimate>;
  /** Exports its agent under a one-time password, and opens the result. */
  pull(options?: CallOptions & { includeLogs?: boolean }): Promise<Bundle>;
  /** Opens its present character. */
  character(options?: CallOptions): Promise<Bundle>;
  /** Has its model write one field, and returns the character with that. */
  generate(options: GenerateOptions): Promise<Character>;
}

export interface Bundle {
  readonly summary: Summary;
  list(kind: ListKind, options?: ListOptions): Promise<Page>;
  overview(options?: CallOptions): Promise<Overview>;
  /** The character to edit, if the source is an Eliza archive or character. */
  character(options?: CallOptions): Promise<Character | undefined>;
  validate(options?: CallOptions): Promise<Validation>;
  scan(options?: CallOptions): Promise<Scan>;
  /** What `export` would report, without a password and without packing the file. */
  plan(options?: ExportOptions): Promise<Plan>;
  export(options?: ExportOptions): Promise<Output>;
  /** Builds the request that `send` would make, for a site's own upload code. */
  prepare(options: SendOptions): Promise<Prepared>;
  /** Sends once, and never again by itself: a second import would make a second agent. */
  send(options: SendOptions): Promise<Receipt>;
  /** Gives a running Eliza agent this personality. */
  apply(options: ApplyOptions): Promise<Receipt>;
  /** What `other` adds, removes and changes. The two may be in different formats. */
  diff(other: Bundle, options?: CallOptions): Promise<Diff>;
  /** Upserts a newer Agentfy package into this one, as its importer would, and exports the result. */
  merge(newer: Bundle, options?: ExportOptions): Promise<Output>;
  close(): Promise<void>;
}

export interface PasswordAdvice {
  strength: "refused" | "weak" | "fair" | "strong";
  reason: string;
}

export interface Unbale {
  readonly formats: FormatInfo[];
  open(input: Input, options?: OpenOptions): Promise<Bundle>;
  /** The format that a file name's extension stands for, if it stands for just one. */
  formatOf(fileName: string): Promise<FormatId | undefined>;
  /** Requests nothing until one of its methods is called. */
  eliza(connection: Connection): ElizaServer;
  /** What `template` takes: `blank`, and aistack's agent types. */
  readonly templates: string[];
  /** Opens a new agent to start from. */
  template(name: string): Promise<Bundle>;
  checkCharacter(character: Character): Promise<CharacterCheck>;
  randomName(): Promise<string>;
  /** A random passphrase to offer as a new password. */
  passphrase(): Promise<string>;
  judgePassword(password: string): Promise<PasswordAdvice>;
  /** Ends the worker, and with it every bundle. */
  close(): Promise<void>;
}

export interface CreateOptions {
  /** The module, or where to fetch it. By default `unbale.wasm` beside the script. */
  wasm?: string | URL | Request | Uint8Array | WebAssembly.Module;
}
