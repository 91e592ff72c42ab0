<!-- @component Who may use a server, and removing it. -->
<script lang="ts">
  import X from "@lucide/svelte/icons/x";
  import { api } from "../app/api";
  import { withMember } from "../app/lists";
  import { navigation } from "../app/navigation.svelte";
  import { app } from "../app/state.svelte";
  import { toasts } from "../app/toasts.svelte";
  import Button from "../components/Button.svelte";
  import Group from "../components/Group.svelte";
  import Row from "../components/Row.svelte";
  import SwitchRow from "../components/SwitchRow.svelte";
  import Tick from "../components/Tick.svelte";
  import type { JsonValue } from "../generated";
  import { hostChoices } from "../hosts/attached";
  import ServerResultLimit from "./ServerResultLimit.svelte";
  import type { Server } from "./servers";

  const { server }: { server: Server } = $props();
  const { name, entry } = $derived(server);
  const hosts = $derived(entry?.hosts ?? []);
  const workspaces = $derived([...new Set(entry?.workspaces)]);
  const choices = $derived(hostChoices(hosts));
  const openFolders = $derived(new Set(app.status.hosts.flatMap((host) => host.workspace ?? [])));
  const suggestions = $props.id();
  let folder = $state("");

  const set = (key: string, value: JsonValue) =>
    app.edit({ kind: "setBackendKey", name, key, value });

  function setMember(key: "hosts" | "workspaces", member: string, on: boolean) {
    const server = name;
    return app.edit(() => {
      const saved = app.config.entries.find((entry) => entry.name === server);
      const members = withMember(saved?.[key] ?? [], member, on);
      return {
        kind: "setBackendKey",
        name: server,
        key,
        value: members.length > 0 ? members : null,
      };
    });
  }

  async function addFolder(event: SubmitEvent) {
    event.preventDefault();
    await setMember("workspaces", folder.trim(), true);
    folder = "";
  }

  async function signOut() {
    const before = app.snapshot.undo?.id;
    await app.after(api.signOut(name));
    // Otherwise the offer to undo it says what happened.
    if (app.snapshot.undo?.id === before)
      toasts.show(`You were not signed in to ${name}.`, "neutral");
  }

  async function remove() {
    await app.edit({ kind: "removeBackend", name });
    navigation.go("servers");
  }
</script>

<div class="sections">
  {#if entry}
    <Group
      title="Limit to hosts"
      description={hosts.length > 0
        ? "Only the ticked hosts can see or call it."
        : "None is ticked, so every host can use it."}
      padded
    >
      <div class="hosts">
        {#each choices as host (host.id)}
          <Tick
            label={host.name}
            checked={hosts.includes(host.id)}
            onchange={(on) => setMember("hosts", host.id, on)}
          />
        {/each}
      </div>
    </Group>

    <Group
      title="Limit to folders"
      description={workspaces.length > 0
        ? "Only windows on these folders, or on folders within them, can see or call it."
        : "None is listed, so every window can use it."}
    >
      {#each workspaces as path (path)}
        <Row title={app.shortPath(path)}>
          <Button
            variant="quiet"
            icon={X}
            aria-label="Remove {path}"
            onclick={() => setMember("workspaces", path, false)}
          />
        </Row>
      {/each}
      <form class="inline" onsubmit={addFolder}>
        <input
          class="grow"
          aria-label="Folder"
          placeholder="~/work/project"
          list={suggestions}
          bind:value={folder}
        />
        <datalist id={suggestions}>
          {#each openFolders as path (path)}<option>{path}</option>{/each}
        </datalist>
        <Button type="submit" disabled={!folder.trim()}>Add folder</Button>
      </form>
    </Group>
  {/if}

  <Group>
    {#if entry}
      <SwitchRow
        title="Share between windows"
        description="One copy serves them all. Turn this off if windows must not share its state."
        checked={entry.shared}
        onchange={(on) => set("shared", on ? null : false)}
      />
    {/if}
    {#if entry?.transport.type === "stdio"}
      <SwitchRow
        title="Start in the project’s folder"
        description="Each project then gets a copy of its own, and relative paths mean its files."
        checked={entry.inWorkspace}
        onchange={(on) => set("inWorkspace", on || null)}
      />
    {/if}
    {#if entry}<ServerResultLimit {entry} />{/if}
    {#if entry?.transport.type === "remote"}
      <Row title="Sign out" description="Forgets the sign-in, if this server has one.">
        <Button onclick={signOut}>Sign out</Button>
      </Row>
    {/if}
    <Row
      title="Remove this server"
      description="Its rules, its sign-in and the tokens stored for it go too. To keep it for later, switch it off instead."
    >
      <Button variant="danger" onclick={remove}>Remove</Button>
    </Row>
  </Group>
</div>

<style>
  .sections {
    display: grid;
    gap: 20px;
    margin-top: var(--space-1);
  }
  .hosts {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(136px, 1fr));
    gap: 10px;
  }
  form {
    padding: 10px var(--space-4);
  }
</style>
