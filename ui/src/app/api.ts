/** The shell's commands. Each rejects with a `Failure`. */
import { invoke } from "@tauri-apps/api/core";
import type {
  Bookmark,
  CallNews,
  Checked,
  Draft,
  Edit,
  EntryForm,
  Explanation,
  Failure,
  HostDetails,
  ImportPlan,
  ImportReport,
  ImportRequest,
  JsonValue,
  Learned,
  ListingMode,
  Merged,
  ModelTrial,
  Offers,
  Place,
  Problem,
  ProfileEffect,
  ProfileForm,
  Reach,
  RecentCall,
  RouterModel,
  Snapshot,
  Token,
  ToolChange,
  ToolForm,
  ToolInfo,
  Way,
} from "../generated";

interface ListedServer {
  name: string;
  way: Way;
  answers: Record<string, string>;
}

export const api = {
  snapshot: () => invoke<Snapshot>("snapshot"),
  hasTray: () => invoke<boolean>("has_tray"),
  setStartAtLogin: (on: boolean) => invoke("set_start_at_login", { on }),
  clearHistory: () => invoke("clear_history"),
  open: (place: Place) => invoke("open_place", { place }),
  showCharts: () => invoke("show_charts"),
  closeWindow: () => invoke("close_window"),
  quit: () => invoke("quit"),
  setUnsaved: (unsaved: boolean) => invoke("set_unsaved", { unsaved }),

  edit: (edits: Edit[]) => invoke("edit", { edits }),
  undo: (id: number) => invoke("undo", { id }),
  switchFeature: (feature: "routerModel" | "encoder" | "rateLimit", on: boolean) =>
    invoke("switch_feature", { feature, on }),
  restoreFile: () => invoke("restore_file"),
  mergeText: (sides: { base: string; mine: string; theirs: string }) =>
    invoke<Merged>("merge_text", sides),
  checkText: (text: string) => invoke<Problem[]>("check_text", { text }),
  saveText: (text: string, basedOn: string) => invoke("save_text", { text, basedOn }),
  entry: (name: string) => invoke<JsonValue>("entry", { name }),
  parsePasted: (text: string) => invoke<Draft[]>("parse_pasted", { text }),
  findTokens: (entry: JsonValue) => invoke<Token[]>("find_tokens", { entry }),
  fillToken: (entry: JsonValue, id: string, value: string) =>
    invoke<JsonValue>("fill_token", { entry, id, value }),
  saveEntry: (form: EntryForm) => invoke("save_entry", { form }),
  moveToKeyring: (server: string | null, ids: string[]) =>
    invoke("move_to_keyring", { server, ids }),
  convertVariables: (server: string | null) => invoke("convert_variables", { server }),
  setSecret: (name: string, value: string) => invoke("set_secret", { name, value }),
  removeSecret: (name: string) => invoke("remove_secret", { name }),

  searchRegistry: (words: string, from: Bookmark[]) =>
    invoke<Offers>("search_registry", { words, from }),
  previewListed: (way: Way, answers: Record<string, string>) =>
    invoke<string>("preview_listed", { way, answers }),
  testListed: (server: ListedServer) => invoke("test_listed", { ...server }),
  addListed: (server: ListedServer) => invoke("add_listed", { ...server }),

  hosts: () => invoke<HostDetails[]>("hosts"),
  setListing: (id: string, mode: ListingMode) => invoke("set_listing", { id, mode }),
  connectHost: (id: string) => invoke("connect_host", { id }),
  disconnectHost: (id: string, putBack: boolean) => invoke("disconnect_host", { id, putBack }),
  setHook: (id: string, on: boolean) => invoke("set_hook", { id, on }),
  planImport: (request: ImportRequest) => invoke<ImportPlan>("plan_import", { request }),
  import: (request: ImportRequest) => invoke<ImportReport>("import", { request }),
  leaveServers: (id: string) => invoke("leave_servers", { id }),
  ruleGaps: (id: string) => invoke<string[]>("rule_gaps", { id }),
  mendRules: (id: string) => invoke<ImportReport>("mend_rules", { id }),

  saveProfile: (form: ProfileForm) => invoke("save_profile", { form }),
  removeProfile: (name: string) => invoke("remove_profile", { name }),
  coveredTools: (patterns: string[]) => invoke<string[]>("covered_tools", { patterns }),

  allowProject: (folder: string, digest: string) => invoke("allow_project", { folder, digest }),
  denyProject: (folder: string) => invoke("deny_project", { folder }),
  signOutInProject: (name: string) => invoke("sign_out_in_project", { name }),

  routingReach: (hosts: string[]) => invoke<Reach[]>("routing_reach", { hosts }),
  explain: (query: string, limit: number) => invoke<Explanation>("explain", { query, limit }),
  testRouterModel: (model: RouterModel) => invoke<ModelTrial>("test_router_model", { model }),
  saveRouterModel: (model: RouterModel) => invoke("save_router_model", { model }),
  retryEncoder: () => invoke("retry_encoder"),
  lessons: () => invoke<Learned[]>("lessons"),
  forgetLesson: (lesson: Learned | null) => invoke("forget_lesson", { lesson }),

  restart: (name: string) => invoke("restart", { name }),
  serverLog: (name: string) => invoke<string[]>("server_log", { name }),
  testEntry: (name: string, entry: JsonValue) => invoke<Checked>("test_entry", { name, entry }),
  signIn: (name: string) => invoke<boolean>("sign_in", { name }),
  signOut: (name: string) => invoke("sign_out", { name }),
  tools: (server: string) => invoke<ToolInfo[]>("tools", { server }),
  profileEffects: (server: string) => invoke<ProfileEffect[]>("profile_effects", { server }),
  toolDefinition: (name: string) => invoke<JsonValue>("tool_definition", { name }),
  fixedArguments: (server: string, tool: string) =>
    invoke<string>("fixed_arguments", { server, tool }),
  saveTool: (form: ToolForm) => invoke("save_tool", { form }),
  tryTool: (name: string, text: string) => invoke<JsonValue>("try_tool", { name, arguments: text }),

  waitingChanges: () => invoke<ToolChange[]>("waiting_changes"),
  acceptChanges: (changes: ToolChange[]) => invoke("accept_changes", { changes }),
  recordCalls: (on: boolean) => invoke("record_calls", { on }),
  recentCalls: (after: number, running: number[]) =>
    invoke<CallNews>("recent_calls", { after, running }),
  callCommand: (call: RecentCall) => invoke<string>("call_command", { call }),
};

export function isFailure(error: unknown): error is Failure {
  return typeof error === "object" && error !== null && "code" in error && "message" in error;
}
