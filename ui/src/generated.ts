// Generated from Rust by: UPDATE_BINDINGS=1 cargo test --bin mcp-router-tray

export type Activity = { overview: Overview, recording: boolean, 
/**
 * The hosts in the history that search tools themselves, so that nothing is saved in them.
 */
searchingHosts: Array<string>, 
/**
 * By server, the missed tools that are in `alwaysInclude` by now.
 */
alwaysIncluded: { [key in string]: Array<string> }, 
/**
 * For each server of router.json, the `resultLimit` that applies, if any.
 */
resultLimits: { [key in string]: number | null }, };

export type Advice = { "kind": "routerModelFails", timeouts: number, errors: number, asked: number, longerTimeoutMs: number | null, } | { "kind": "pickedServersFail", failures: number, routed: number, 
/**
 * The server that failed most often.
 */
server: string, } | { "kind": "routingSavesLittle", percentSaved: number, threshold: number, } | { "kind": "serversNeverUsed", servers: Array<string>, };

export type AttachedHost = { 
/**
 * The name that the host gave for itself.
 */
client: string, 
/**
 * Its id, such as `cursor`, if it is a known host.
 */
host: string | null, workspace: string | null, protocolVersion: string, 
/**
 * Its tool list has changed through a setting or a server, and it has not fetched the new one.
 */
stale: boolean, };

export type Auth = { CLIENT_ID: string | null, CLIENT_SECRET: string | null, scopes: Array<string>, };

export type Backend = { name: string, enabled: boolean, transport: Transport, description: string | null, capabilities: Array<string>, readOnlyTools: ToolPatterns, timeoutMs: number, idleTimeoutMs: number | null, shared: boolean, 
/**
 * Empty means every host.
 */
hosts: Array<string>, 
/**
 * Empty means every window, with or without a folder.
 */
workspaces: Array<string>, 
/**
 * What stands before `__` in its tools' names; no two backends of a file have the same.
 */
prefix: string | null, };

/**
 * Why a backend is not working. Known secrets are masked in it.
 */
export type BackendError = { 
/**
 * The code of a config or remote error, or `spawn_failed`, `exited`, `start_timeout`,
 * `handshake_failed`, `list_failed`, `stopped`, `unknown_backend`, `backend_disabled`,
 * `sandbox_refused` or `sandbox_unavailable`.
 */
code: string, message: string, 
/**
 * The keyring secret that the user has yet to set.
 */
missingSecret: string | null, needsSignIn: boolean, };

export type BackendState = "disabled" | "waitingForHost" | "idle" | "running" | "starting" | "installing" | "needsSignIn" | "failed";

export type BackendStatus = { name: string, state: BackendState, 
/**
 * `None` until the backend has listed its tools.
 */
toolCount: number | null, 
/**
 * Copies that are running: one, or one for each workspace or connection.
 */
instances: number, 
/**
 * Why it is failing, or why its last list could not be fetched.
 */
error: BackendError | null, 
/**
 * The tools that it lists but that were left out as malformed, each with the reason.
 */
warnings: Array<string>, };

/**
 * What one tool has returned, before any `resultLimit` cut it.
 */
export type BigResults = { server: string, tool: string, calls: number, largestBytes: number, totalBytes: number, };

export type Bookmark = { term: string, cursor: string | null, };

export type CallFigures = { count: number, errors: number, 
/**
 * Calls to a tool that had not been offered.
 */
misses: number, 
/**
 * Of the calls that were not refused.
 */
latency: Percentiles | null, };

export type CallNews = { 
/**
 * The id of the oldest call that is still kept.
 */
oldest: number | null, calls: Array<RecentCall>, };

export type CallState = "running" | "ok" | "error" | "cancelled";

/**
 * The calls to one tool after a decision.
 */
export type CallsAfter = { server: string, tool: string, count: number, errors: number, rank: number | null, missed: boolean, };

/**
 * What happens when a server changes a tool, or adds one.
 */
export type ChangePolicy = "notify" | "hold" | "off";

export type ChangedPart = { 
/**
 * Such as `description`, `inputSchema` or `readOnlyHint`.
 */
name: string, 
/**
 * All of its text, with invisible characters spelt out.
 */
words: Array<Words>, };

export type ChartFilter = { range: ChartRange, host: string | null, 
/**
 * Keeps the calls to this server, and the decisions that picked it.
 */
server: string | null, };

/**
 * How far back from now.
 */
export type ChartRange = "hour" | "sixHours" | "day" | "week" | "month";

/**
 * A backend answered.
 */
export type Checked = { 
/**
 * The server's own names for its tools.
 */
tools: Array<string>, };

/**
 * A call to a tool in `confirmTools` that its host cannot ask about.
 */
export type Confirmation = { id: number, host: string, server: string, tool: string, 
/**
 * Indented JSON.
 */
arguments: string, };

/**
 * What each side has in one place; `None` if it has nothing there.
 */
export type Conflict = { place: string, mine: string | null, theirs: string | null, };

export type Connection = "none" | "connected" | "moved" | "otherConfig";

export type Dashboard = { summary: TelemetrySummary, 
/**
 * Equal periods that cover the range, oldest first. The first and the last are partial.
 */
timeline: Array<Period>, periodSeconds: number, 
/**
 * The latest decisions, newest first.
 */
recent: Array<RecentDecision>, advice: Array<Advice>, 
/**
 * The choices for the filters: every host and server in the history.
 */
knownHosts: Array<string>, knownServers: Array<string>, };

export type DecisionFigures = { count: number, 
/**
 * Servers were picked. With `capped` and `wholeList`, this adds up to `count`.
 */
routed: number, 
/**
 * No servers were picked, but the cap cut tools.
 */
capped: number, wholeList: number, pickedByModel: number, pickedByKeyword: number, fallbacks: { [key in FallbackReason]?: number }, 
/**
 * The estimated tokens of the full list, less those shown, added up over the decisions.
 * Negative in a setup so small that the meta-tools cost more than they save.
 */
tokensSaved: number, tokensAvailable: number, latency: Percentiles | null, totalLatencyMs: number, modelCalls: number, modelLatency: Percentiles | null, modelInputTokens: number, modelOutputTokens: number, };

/**
 * How a request reached the router.
 */
export type Door = "find_tools" | "hook" | "list" | "library" | "route";

/**
 * A valid entry that is not saved yet.
 */
export type Draft = { name: string, entry: JsonValue, };

/**
 * One change, as the window, the tray or the command line asks for it.
 */
export type Edit = { "kind": "setSetting", path: Array<string>, value: JsonValue, } | { "kind": "addBackend", name: string, entry: JsonValue, } | { "kind": "replaceBackend", name: string, entry: JsonValue, } | { "kind": "renameBackend", name: string, newName: string, } | { "kind": "removeBackend", name: string, } | { "kind": "switchBackend", name: string, enabled: boolean, } | { "kind": "setBackendKey", name: string, key: string, value: JsonValue, } | { "kind": "markTools", backend: string, tools: Array<string>, mark: ToolMark, on: boolean, } | { "kind": "setPlugin", plugin: PluginChoice, } | { "kind": "removePlugin", name: string, };

export type EncoderChoice = null | { folder: string, } | { baseUrl: string, model: string, apiKey: string | null, };

export type EncoderState = { "state": "off" } | { "state": "downloading", done: number, total: number, } | { "state": "indexing" } | { "state": "ready", name: string, } | { "state": "failed", message: string, };

/**
 * A server behind the router, with all of its keys.
 */
export type Entry = { name: string, enabled: boolean, transport: Transport, description: string | null, capabilities: Array<string>, readOnlyTools: ToolPatterns, timeoutMs: number, idleTimeoutMs: number | null, shared: boolean, 
/**
 * Empty means every host.
 */
hosts: Array<string>, 
/**
 * Empty means every window, with or without a folder.
 */
workspaces: Array<string>, 
/**
 * What stands before `__` in its tools' names; no two backends of a file have the same.
 */
prefix: string | null, 
/**
 * Ask before each tool that is not read-only, also those that the server gains later.
 */
confirmWrites: boolean, 
/**
 * Start in the host's project folder, once for each folder. At home if the host has none.
 */
inWorkspace: boolean, auth: { 
/**
 * The callback address that the client is registered with, such as http://localhost:8787/callback.
 */
redirectUri: string | null, }, 
/**
 * Another name, another description or fixed arguments, by the server's own name for the tool.
 */
tools: { [key in string]: ToolOverride }, 
/**
 * In the place of the resultLimit at the top. 0 is none.
 */
resultLimit: number | null, 
/**
 * Confine the server to the system, its own runtime, and the folders listed here.
 */
sandbox: Sandbox | null, };

/**
 * A server's form, as the user saves it.
 */
export type EntryForm = { name: string, entry: JsonValue, 
/**
 * The ids of the tokens that go to the keyring.
 */
secrets: Array<string>, 
/**
 * What the form was opened on; none for a new server.
 */
replaces: LoadedEntry | null, };

export type ExplainedTool = { name: string, server: string, tool: string, 
/**
 * The first line of its description.
 */
description: string, score: number, reasons: Array<string>, 
/**
 * It is in the set that a host would be shown.
 */
listed: boolean, };

/**
 * Why a query ranks tools as it does.
 */
export type Explanation = { intents: Array<IntentMatch>, 
/**
 * Whether any tool fits the query well.
 */
fits: boolean, 
/**
 * Best first: what a host would be shown, and the runners-up.
 */
tools: Array<ExplainedTool>, 
/**
 * Backends, or the semantic index, still loading.
 */
pending: Array<string>, 
/**
 * The servers picked, the time taken, and the tokens shown against those available.
 */
decision: RoutingEvent, };

export type Failure = { 
/**
 * Stable, so that the window never matches on a message.
 */
code: string, message: string, };

/**
 * What went wrong in a decision. A `Selective` reason wins over an `Llm` one.
 */
export type FallbackReason = "none" | "llm_timeout" | "llm_abort" | "llm_error" | "llm_empty_output" | "selective_tools_empty" | "selective_fetch_error";

export type Feature = "routerModel" | "encoder" | "rateLimit";

/**
 * A string of an entry that spells a variable as another host does. It never carries the value.
 */
export type ForeignVariable = { backend: string, 
/**
 * Such as `headers.Authorization` or `args.2`.
 */
place: string, };

export type HostChange = { id: string, name: string, file: string, 
/**
 * The `router` entry is added to its file, or repaired.
 */
connects: boolean, 
/**
 * The backends that it does not have now, and will.
 */
gains: Array<string>, };

export type HostDetails = { 
/**
 * None while router.json cannot be read.
 */
listing: ListingMode | null, 
/**
 * What that mode does in this host, in plain words.
 */
listingEffect: string | null, 
/**
 * What to tell the user if the host runs only hooks that it trusts.
 */
hookApproval: string | null, 
/**
 * Imported servers that cannot be put back, since router.json no longer has them.
 */
lostImports: Array<string>, 
/**
 * Why the installed hook cannot work. Connecting again repairs it.
 */
hookFault: string | null, 
/**
 * The names of the servers that were added to it while it was connected, and could move.
 */
addedServers: Array<string>, 
/**
 * The servers that the user has left in it, as an import's `skip` names them.
 */
leftServers: Array<string>, id: string, name: string, installed: boolean, file: string, connection: Connection, 
/**
 * Whether the prompt hook is installed; none if the host has no hooks.
 */
hook: boolean | null, reload: string, 
/**
 * How many servers of its own it has.
 */
servers: number, 
/**
 * The imported servers that a disconnect can put back.
 */
imported: Array<string>, 
/**
 * Why its file cannot be used.
 */
error: string | null, };

export type HostState = { id: string, name: string, installed: boolean, file: string, connection: Connection, 
/**
 * Whether the prompt hook is installed; none if the host has no hooks.
 */
hook: boolean | null, reload: string, 
/**
 * How many servers of its own it has.
 */
servers: number, 
/**
 * The imported servers that a disconnect can put back.
 */
imported: Array<string>, 
/**
 * Why its file cannot be used.
 */
error: string | null, };

export type ImportAction = "add" | "alreadyThere" | "skip" | "stay";

export type ImportOutcome = "moved" | "needsSignIn" | "stayed";

export type ImportPlan = { servers: Array<PlannedServer>, 
/**
 * The hosts that are imported from, and every other that gains a server.
 */
hosts: Array<HostChange>, warnings: Array<string>, };

export type ImportReport = { servers: Array<ImportedServer>, };

export type ImportRequest = { 
/**
 * The ids of the hosts to import from and connect.
 */
hosts: Array<string>, 
/**
 * The keys of the servers to leave where they are.
 */
skip: Array<string>, 
/**
 * For a server's key, the ids of the tokens that go to the keyring, in place of the guess.
 */
secrets: { [key in string]: Array<string> }, 
/**
 * A project folder whose own servers and rules count too, and in which servers are checked.
 */
project: string | null, };

export type ImportedServer = { key: string, name: string, backend: string, outcome: ImportOutcome, reason: string | null, };

export type Input = { name: string, description: string, 
/**
 * The user has to give it, since it has no default either.
 */
required: boolean, secret: boolean, default: string | null, placeholder: string, 
/**
 * Empty if any value will do.
 */
choices: Array<string>, };

/**
 * An intent found in a request.
 */
export type IntentMatch = { 
/**
 * The intent's name.
 */
name: string, 
/**
 * Its keywords that the request holds; none if it was found by meaning alone.
 */
keywords: Array<string>, 
/**
 * From 0 to 1.
 */
confidence: number, };

export type IntentSettings = { 
/**
 * Words that signal the intent.
 */
keywords: Array<string>, 
/**
 * The servers, or kinds of server, that it favours.
 */
boosts: Array<string>, 
/**
 * Requests that have the intent, for the encoder to compare with.
 */
examples: Array<string>, };

export type JsonValue = number | string | boolean | Array<JsonValue> | { [key in string]: JsonValue } | null;

/**
 * That a search meant a tool.
 */
export type Learned = { 
/**
 * With known secrets masked.
 */
query: string, 
/**
 * The name that hosts see.
 */
tool: string, 
/**
 * How often, faded to the time of the last.
 */
weight: number, last: string, };

export type ListingMode = "routed" | "all" | "auto";

export type LoadedEntry = { name: string, entry: JsonValue, };

export type Merged = { 
/**
 * Both sides' changes, and `mine` where they conflict.
 */
text: string, conflicts: Array<Conflict>, };

/**
 * What came of asking the router model a trial question.
 */
export type ModelTrial = { latencyMs: number, 
/**
 * `None` if it gave a usable answer in time.
 */
error: string | null, };

export type Offer = { 
/**
 * Such as `io.github.owner/server`.
 */
id: string, 
/**
 * A name for its entry in router.json.
 */
name: string, title: string, description: string, version: string, 
/**
 * The account or domain that the ID stands for. The Registry checks nothing else.
 */
publisher: string, repository: string | null, deprecated: boolean, 
/**
 * Its packages, and then its addresses.
 */
ways: Array<Way>, 
/**
 * Why each of its other packages and addresses cannot be used.
 */
obstacles: Array<string>, };

/**
 * One round of a search.
 */
export type Offers = { 
/**
 * Those whose ID has every word come first, then those that can be added, each by rank.
 */
offers: Array<Offer>, 
/**
 * How many entries were left out because they are not valid.
 */
unreadable: number, 
/**
 * Where the next round goes on. Empty at the end.
 */
next: Array<Bookmark>, };

export type OpenProject = { review: ProjectReview, 
/**
 * Those in force, each by its [`full_name`](mcp_router_config::ReviewedServer::full_name).
 */
servers: Array<BackendStatus>, };

export type OtlpSettings = { 
/**
 * The base address for OTLP over HTTP, such as http://localhost:4318.
 */
endpoint: string, 
/**
 * Sent with each export. A value may hold ${keyring:NAME} or ${env:NAME}.
 */
headers: { [key in string]: string }, };

/**
 * A [`Dashboard`], with the figures that it has no place for.
 */
export type Overview = { dashboard: Dashboard, stopped: Array<StoppedCalls>, 
/**
 * How many of the router model's time-outs came under a shorter limit than the present one.
 */
earlierTimeouts: number, 
/**
 * Every profile in the history.
 */
knownProfiles: Array<string>, 
/**
 * The few tools with the largest results, largest first.
 */
bigResults: Array<BigResults>, 
/**
 * How many calls were hits only because of what routing had learned.
 */
learnedHits: number, };

/**
 * Milliseconds, by nearest rank: each is a time that was really measured.
 */
export type Percentiles = { p50: number, p95: number, };

export type Period = { 
/**
 * Seconds since 1970.
 */
start: number, decisions: DecisionFigures, calls: CallFigures, };

/**
 * Who picked the servers.
 */
export type PickSource = "llm" | "keyword";

/**
 * All that a window can have opened outside the app. It never gives an address of its own.
 */
export type Place = "configFolder" | "logFolder" | "getNode" | "getUv" | "getDocker";

/**
 * A token that stands in router.json in plain text.
 */
export type PlainToken = { 
/**
 * None for the encoder, the router model and the collector.
 */
backend: string | null, token: Token, };

export type PlannedServer = { 
/**
 * Identifies it in an [`ImportRequest`].
 */
key: string, 
/**
 * Its name in the host's file.
 */
name: string, 
/**
 * Its name in router.json.
 */
backend: string, 
/**
 * The names of the hosts that have it now.
 */
hosts: Array<string>, 
/**
 * Its command line or address, with tokens masked.
 */
summary: string, action: ImportAction, reason: string | null, enabled: boolean, 
/**
 * The project that it is limited to.
 */
workspace: string | null, 
/**
 * Those marked `likely` go to the keyring.
 */
tokens: Array<Token>, 
/**
 * The names of the hosts that do not have it now, and will.
 */
gainedBy: Array<string>, notes: Array<string>, };

export type PluginChoice = { "name": "audit" } | { "name": "rate-limit" } & RateLimits;

/**
 * One finding, with its place in the file. It never quotes a value, which may be a token.
 */
export type Problem = { severity: Severity, backend: string | null, 
/**
 * Counted from 1.
 */
line: number, 
/**
 * In characters, counted from 1.
 */
column: number, message: string, };

/**
 * Limits that only ever narrow. With "hosts" or "workspaces", they apply there by themselves.
 */
export type Profile = { 
/**
 * The servers that stay; all where absent. * stands for any text, a leading ! makes an
 * exception, and the last entry that matches decides.
 */
backends: Array<string> | null, 
/**
 * Tools that are never listed, found or called.
 */
disabledTools: ToolPatterns, 
/**
 * Tools that run only after you have agreed to the call.
 */
confirmTools: ToolPatterns, 
/**
 * Leave only the tools that call_read_tool may call.
 */
readOnly: boolean, 
/**
 * It applies in these hosts, for example "cursor" or "claude-code".
 */
hosts: Array<string>, 
/**
 * It applies in windows on these folders, or on folders within them.
 */
workspaces: Array<string>, };

/**
 * What one profile does to one server. Tools are named as their server names them.
 */
export type ProfileEffect = { profile: string, hidesServer: boolean, hides: Array<string>, asksAbout: Array<string>, };

export type ProfileForm = { name: string, 
/**
 * Its name so far. `None` for a new profile.
 */
replaces: string | null, 
/**
 * Only the keys that change. `null` removes one.
 */
changes: { [key in string]: JsonValue }, };

/**
 * The file is a stranger's, so characters that would hide or reorder text are spelt out in all of it.
 */
export type ProjectReview = { folder: string, state: ProjectState, 
/**
 * Stands for these very contents.
 */
digest: string, servers: Array<ReviewedServer>, 
/**
 * The keyring's secrets that its servers get.
 */
secrets: Array<string>, 
/**
 * The environment variables that its servers get.
 */
variables: Array<string>, 
/**
 * One line for each key that has rules.
 */
rules: Array<string>, 
/**
 * The lines that differ from the file that was allowed, each after a `+`, a `-` or a space.
 */
difference: Array<string>, problems: Array<Problem>, };

export type ProjectState = "allowed" | "waiting" | "changed" | "denied" | "broken";

export type RateLimits = { 
/**
 * Calls a minute, for each tool.
 */
defaultLimit: number, 
/**
 * Calls a minute for the tools that a name or pattern matches.
 */
limits: { [key in string]: number }, };

/**
 * How far the routing settings decide what a host is listed.
 */
export type Reach = "routed" | "routedNeedlessly" | "routedOnceMany" | "listedEverything";

export type RecentCall = { 
/**
 * Higher for a later call of the same engine.
 */
id: number, time: string, host: string, workspace: string | null, 
/**
 * As the host called it.
 */
name: string, 
/**
 * `None` for a tool of the router's own, or an unknown one.
 */
server: string | null, 
/**
 * JSON as the host sent it, with known secrets masked, and cut at 32 KiB.
 */
arguments: string, argumentsAreCut: boolean, state: CallState, 
/**
 * The same for what the host was answered.
 */
result: string, resultBytes: number, durationMs: number, };

export type RecentDecision = { id: number, event: RoutingEvent, 
/**
 * What the same host called before its next decision, in the order of first use.
 */
calls: Array<CallsAfter>, };

export type Recording = "off" | "on" | "followed";

/**
 * The only changes that this window can make to router.json.
 */
export type Remedy = { "kind": "record" } | { "kind": "routerTimeout", ms: number, } | { "kind": "threshold", servers: number, } | { "kind": "switchOff", server: string, } | { "kind": "alwaysInclude", server: string, tool: string, } | { "kind": "limitResults", server: string, bytes: number, };

export type RemoteKind = "http" | "sse" | "auto";

export type ReviewedServer = { name: string, 
/**
 * Its name in the engine and in the history, which no other project's server has.
 */
fullName: string, prefix: string, isHosted: boolean, 
/**
 * The command line, or the address.
 */
target: string, 
/**
 * Every other key of its entry, one line each.
 */
details: Array<string>, };

export type RouterModel = { baseUrl: string, model: string, 
/**
 * Best given as ${keyring:NAME}.
 */
apiKey: string | null, 
/**
 * After this many milliseconds the built-in choice is used.
 */
timeoutMs: number, };

/**
 * What the router model's provider reported for one call.
 */
export type RouterModelUsage = { inputTokens: number, outputTokens: number, totalTokens: number, };

/**
 * One routing decision.
 */
export type RoutingEvent = { time: string, host: string, door: Door, 
/**
 * Never stored for a hook's prompt, nor while `storeQueries` is off.
 */
query: string | null, intents: Array<string>, encoderRan: boolean, 
/**
 * There were more servers than `routingThreshold`, and servers were picked.
 */
routingRan: boolean, 
/**
 * At or below the threshold, or smart routing off: no server picking.
 */
bypassedRouting: boolean, 
/**
 * The cap cut tools from the selection.
 */
capped: boolean, 
/**
 * `None` when routing was bypassed.
 */
pickSource: PickSource | null, 
/**
 * How many servers were passed on to tool selection.
 */
selectedServerCount: number, 
/**
 * The servers that were picked, before any recovery. All of them when routing was bypassed.
 */
servers: Array<string>, 
/**
 * The whole decision: summaries, picking, fetching tools.
 */
totalLatencyMs: number, 
/**
 * Time in the router model's call, if there was one.
 */
llmRouterLatencyMs: number | null, llmRouterUsage?: RouterModelUsage, 
/**
 * The picked servers gave no tools, before any recovery.
 */
selectiveToolsWereEmpty: boolean, 
/**
 * Fetching a picked server's tools failed.
 */
selectiveFetchHadError: boolean, 
/**
 * The whole catalogue was used to recover.
 */
fellBackToFullToolList: boolean, fallbackReason: FallbackReason, 
/**
 * The picked servers to blame for a `selective_` reason.
 */
failedServers: Array<string>, toolsShown: number, toolsAvailable: number, 
/**
 * An estimate of what the shown tools' definitions cost the model, meta-tools included.
 */
tokensShown: number, 
/**
 * The same estimate for every tool that the host could have been shown.
 */
tokensAvailable: number, 
/**
 * The exposed names of the first tools shown, best first.
 */
topTools: Array<string>, };

/**
 * Confines the server to the system, its own runtime, and these folders.
 */
export type Sandbox = { 
/**
 * Folders or files that it may read and change.
 */
write: Array<string>, 
/**
 * Folders or files that it may read.
 */
read: Array<string>, 
/**
 * false takes away the network, this computer's own ports included.
 */
network: boolean, };

/**
 * Either "file" with "passphraseEnv", or "command".
 */
export type SecretStore = { 
/**
 * An age file, which is made when the first secret is stored.
 */
file: string | null, 
/**
 * The name of the environment variable that holds the file's passphrase.
 */
passphraseEnv: string | null, 
/**
 * A program and its arguments, which print the secret {name}. Nothing is stored through it.
 */
command: Array<string> | null, };

/**
 * A secret's name, and who needs it. No command returns a value.
 */
export type SecretUse = { name: string, stored: boolean, usedBy: Array<string>, };

export type ServerCalls = { server: string, calls: CallFigures, 
/**
 * The most called first.
 */
tools: Array<ToolCalls>, };

/**
 * All that router.json says.
 */
export type Settings = { entries: Array<Entry>, otlp: OtlpSettings | null, switchedOff: SwitchedOff, 
/**
 * The valid entries, enabled or not, in the file's order.
 */
backends: Array<Backend>, 
/**
 * Show the model only the tools that fit the request. When off, every enabled tool is listed.
 */
smartRouting: boolean, 
/**
 * Servers are picked only when there are more than this many.
 */
routingThreshold: number, 
/**
 * The most tools that a host is shown, the three meta-tools included.
 */
maxTools: number, 
/**
 * The fewest tools for each intent of a request, as far as maxTools allows.
 */
minPerIntent: number, 
/**
 * Tools that are never filtered out.
 */
alwaysInclude: ToolPatterns, 
/**
 * Tools that are never listed, found or called.
 */
disabledTools: ToolPatterns, 
/**
 * Tools that run only after you have agreed to the call.
 */
confirmTools: ToolPatterns, 
/**
 * Whether the listed tools follow the latest request.
 */
toolList: ToolList, 
/**
 * The encoder runs when keyword confidence is below this. 0 turns it off, download included.
 */
semanticThreshold: number, 
/**
 * What turns text into vectors: the built-in model, unless a folder or endpoint is given.
 */
encoder: EncoderChoice, 
/**
 * An OpenAI-compatible chat endpoint that picks the servers for a request.
 */
routerModel: RouterModel | null, 
/**
 * Intents to add, or to put in the place of built-in ones of the same name.
 */
intents: { [key in string]: IntentSettings }, 
/**
 * Milliseconds before a running server's tool list is fetched again.
 */
cacheTtl: number, plugins: Array<PluginChoice>, 
/**
 * The history of routing decisions and calls, which stays on this computer.
 */
telemetry: TelemetrySettings, 
/**
 * Write a log file.
 */
debug: boolean, 
/**
 * How each host is given the tools, by its id or client name. "routed" where absent.
 */
listing: { [key in string]: ListingMode }, 
/**
 * Named limits on what a host may see and call. Every profile that applies narrows further.
 */
profiles: { [key in string]: Profile }, 
/**
 * A profile that applies in every host.
 */
activeProfile: string | null, 
/**
 * Whether a call after a missed search teaches what such searches mean. On where absent.
 */
learning: boolean | null, 
/**
 * What happens when a server changes a tool, or adds one.
 */
toolChanges: ChangePolicy, 
/**
 * A result with more bytes of text reaches the model as its beginning, and it can read on. None where absent.
 */
resultLimit: number | null, 
/**
 * The base address of the MCP Registry that is searched for servers. The official one where absent.
 */
registry: string | null, 
/**
 * Whether the app raises a desktop notice when a server keeps failing or needs a sign-in. On where absent.
 */
notifications: boolean | null, 
/**
 * Where secrets and sign-ins are kept. The OS keyring where absent.
 */
secretStore: SecretStore | null, };

export type Severity = "error" | "warning";

export type Snapshot = { status: Status, projects: Array<OpenProject>, 
/**
 * The settings in force, which are the last good ones while router.json is broken.
 */
config: Settings, 
/**
 * `None` if router.json cannot be read.
 */
text: string | null, 
/**
 * It has been deleted or emptied, and can be restored.
 */
fileGone: boolean, 
/**
 * The latest edit that can be undone.
 */
undo: UndoStep | null, 
/**
 * Entries of router.json that are not valid, and so are missing from the config.
 */
invalidEntries: Array<string>, plainTokens: Array<PlainToken>, foreignVariables: Array<ForeignVariable>, secrets: Array<SecretUse>, 
/**
 * Why the export to `telemetry.otlp` fails.
 */
otlpTrouble: string | null, 
/**
 * How many changes to tools wait for the user.
 */
waitingChanges: number, recording: Recording, startAtLogin: boolean, home: string, };

/**
 * Everything that a user may want to know at a glance.
 */
export type Status = { version: string, configFile: string, 
/**
 * Why router.json is refused. The last good config is in force meanwhile.
 */
configError: string | null, 
/**
 * What is wrong in router.json as it is now, with lines and columns.
 */
problems: Array<Problem>, smartRouting: boolean, backends: Array<BackendStatus>, hosts: Array<AttachedHost>, encoder: EncoderState, 
/**
 * Calls that wait for the user's answer, oldest first.
 */
confirmations?: Array<Confirmation>, };

/**
 * The calls to one tool that were stopped on purpose, in one period and after one decision.
 * [`CallFigures`] has them in its `count`, and not in its `errors`.
 */
export type StoppedCalls = { 
/**
 * The period's place in the timeline.
 */
period: number, server: string, tool: string, 
/**
 * The `id` of the recent decision that they followed, if any.
 */
decision: number | null, refused: number, cancelled: number, };

export type SwitchedOff = { routerModel: RouterModel | null, rateLimit: RateLimits | null, 
/**
 * While the encoder is off.
 */
semanticThreshold: number | null, };

export type TelemetrySettings = { 
/**
 * Record anything at all.
 */
enabled: boolean, 
/**
 * Record the text of queries. A hook's prompt is never recorded.
 */
storeQueries: boolean, 
/**
 * Older events are deleted.
 */
retentionDays: number, 
/**
 * Above this size the oldest events are deleted.
 */
maxMegabytes: number, };

/**
 * The totals of a stretch of time.
 */
export type TelemetrySummary = { decisions: DecisionFigures, calls: CallFigures, 
/**
 * The most called first.
 */
servers: Array<ServerCalls>, };

/**
 * A place that could go to the keyring. It never carries the value.
 */
export type Token = { 
/**
 * Such as `env.API_KEY`, `args.2` or `url`.
 */
id: string, 
/**
 * What the user knows it by: the variable, header or flag.
 */
label: string, 
/**
 * The guess that it is a secret, which the user may overrule.
 */
likely: boolean, 
/**
 * It is a README's stand-in, such as `<YOUR_TOKEN>`, and wants a real value.
 */
placeholder: boolean, };

export type ToolCalls = { tool: string, calls: CallFigures, };

export type ToolChange = { server: string, 
/**
 * As its server names it. `None` for the server's instructions.
 */
tool: string | null, 
/**
 * The same for the user to read.
 */
label: string, 
/**
 * Stands for this very wording.
 */
id: string, isNew: boolean, parts: Array<ChangedPart>, };

/**
 * A field that is `None` stays as it is written, and an empty one is removed.
 */
export type ToolForm = { server: string, 
/**
 * The server's own name for it.
 */
tool: string, name: string | null, description: string | null, 
/**
 * A JSON object as text, since JavaScript would round a large number.
 */
arguments: string | null, };

export type ToolInfo = { 
/**
 * The name that hosts see.
 */
name: string, server: string, 
/**
 * The server's own name for it.
 */
tool: string, description: string, enabled: boolean, alwaysInclude: boolean, confirm: boolean, 
/**
 * By the server's hint or by `readOnlyTools`.
 */
readOnly: boolean, readOnlyHint: boolean, };

export type ToolList = "dynamic" | "stable";

/**
 * What can be said of a single tool.
 */
export type ToolMark = "alwaysInclude" | "disabled" | "confirm" | "readOnly";

export type ToolOverride = { 
/**
 * The name that the model sees, after the server's prefix.
 */
name: string | null, 
/**
 * What the model reads and searches, in the place of the server's text.
 */
description: string | null, 
/**
 * Arguments that are sent with every call. They leave the schema, and win over the model's.
 */
arguments: { [key in string]: JsonValue }, };

/**
 * Tools, each as server__tool, server::tool, mcp_server_tool or a bare name. * stands for any
 * text, a leading ! makes an exception, and the last entry that matches decides.
 */
export type ToolPatterns = Array<string>;

export type Transport = { "type": "stdio", command: string, args: Array<string>, env: { [key in string]: string }, envFile: string | null, cwd: string | null, } | { "type": "remote", kind: RemoteKind, url: string, headers: { [key in string]: string }, auth: Auth | null, };

export type UndoStep = { 
/**
 * A later edit has a higher one.
 */
id: number, 
/**
 * Such as "Removed github".
 */
label: string, 
/**
 * It removed or replaced something, so the user should be offered to undo it.
 */
notice: boolean, };

export type Way = { kind: WayKind, 
/**
 * The [`preview`](Self::preview) without answers.
 */
command: string, inputs: Array<Input>, 
/**
 * Its image is tagged `latest`, so what runs can change.
 */
unpinned: boolean, 
/**
 * The program that it needs and this computer lacks.
 */
missingRunner: string | null, recipe: unknown, };

export type WayKind = "npm" | "pypi" | "oci" | "hosted";

export type Words = { kind: WordsKind, text: string, };

export type WordsKind = "same" | "removed" | "added";
