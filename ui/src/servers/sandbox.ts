/** An entry's `sandbox`, as it is written. */
import { asObject, asText } from "../app/json";
import type { JsonValue } from "../generated";

const WORKSPACE = "${workspaceFolder}";

export const workspaceSandbox = (): JsonValue => ({ write: [WORKSPACE] });

export function withNetwork(sandbox: JsonValue, allowed: boolean): JsonValue {
  const others = Object.entries(asObject(sandbox)).filter(
    (pair): pair is [string, JsonValue] => pair[0] !== "network" && pair[1] !== undefined,
  );
  return Object.fromEntries(allowed ? others : [...others, ["network", false]]);
}

export function describeSandbox(sandbox: JsonValue): string {
  const { write, read } = asObject(sandbox);
  const clause = (verb: string, folders: JsonValue | undefined) => {
    const listed = Array.isArray(folders) ? folders : folders ? [folders] : [];
    const names = listed.map((it) => (it === WORKSPACE ? "the project’s folder" : asText(it)));
    return names.length > 0 ? [`${verb} ${names.join(", ")}`] : [];
  };
  const rights = [...clause("change", write), ...clause("read", read)];
  const reach =
    rights.length > 0
      ? `It can ${rights.join(" and ")}, and cannot open your other files.`
      : "It cannot open your files.";
  return `${reach} Add folders in router.json.`;
}
