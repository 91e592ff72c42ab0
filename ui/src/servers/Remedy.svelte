<!-- @component The one button that deals with a server's error. -->
<script lang="ts">
  import { api } from "../app/api";
  import { app } from "../app/state.svelte";
  import { toasts } from "../app/toasts.svelte";
  import Button from "../components/Button.svelte";
  import type { BackendError, Place } from "../generated";
  import { secretStore } from "../secrets/store";
  import { dialogs } from "./dialogs.svelte";
  import type { Server } from "./servers";

  const { server, error }: { server: Server; error: BackendError } = $props();

  const downloads: [RegExp, string, Place][] = [
    [/^(npx|npm|node)\b/, "Get Node.js", "getNode"],
    [/^uvx?\b/, "Get uv", "getUv"],
    [/^docker\b/, "Get Docker", "getDocker"],
  ];
  const entryAtFault = [
    "entry_invalid",
    "missing_program",
    "missing_variable",
    "missing_folder",
    "bad_env_file",
    "bad_command",
    "bad_url",
    "keyring_absent",
    "remote_credentials_refused",
    "remote_redirected",
    "remote_unusable",
    "sandbox_refused",
    "spawn_failed",
    "exited",
    "handshake_failed",
  ];

  function signIn({ name, label = name }: Server) {
    toasts.show("Finish signing in in your browser.", "accent");
    void api.signIn(name).then((done) => done && toasts.show(`Signed in to ${label}.`));
  }

  const [label, onclick] = $derived.by((): [string, () => unknown] => {
    const { name, entry } = server;
    const secret = error.missingSecret;
    if (error.needsSignIn) return ["Sign in", () => signIn(server)];
    if (secret && !secretStore().isReadOnly)
      return ["Set the secret", () => (dialogs.open = { kind: "secret", name: secret })];
    if (error.code === "missing_program" && entry?.transport.type === "stdio") {
      const { command } = entry.transport;
      const download = downloads.find(([program]) => program.test(command));
      if (download) return [download[1], () => api.open(download[2])];
    }
    const isEditable = entry !== undefined || app.snapshot.invalidEntries.includes(name);
    if (isEditable && entryAtFault.includes(error.code)) return ["Edit", () => dialogs.edit(name)];
    return ["Try again", () => api.restart(name)];
  });
</script>

<Button {onclick}>{label}</Button>
