<!-- @component One server: what is wrong with it, its tools, who may use it, and its log. -->
<script lang="ts">
  import ChevronLeft from "@lucide/svelte/icons/chevron-left";
  import RotateCw from "@lucide/svelte/icons/rotate-cw";
  import { api } from "../app/api";
  import { navigation } from "../app/navigation.svelte";
  import { app } from "../app/state.svelte";
  import { count } from "../app/words";
  import Button from "../components/Button.svelte";
  import Notice from "../components/Notice.svelte";
  import Page from "../components/Page.svelte";
  import Search from "../components/Search.svelte";
  import Segmented from "../components/Segmented.svelte";
  import Switch from "../components/Switch.svelte";
  import type { ProfileEffect } from "../generated";
  import PlainTokenNotice from "../secrets/PlainTokenNotice.svelte";
  import ForeignVariableNotice from "./ForeignVariableNotice.svelte";
  import Remedy from "./Remedy.svelte";
  import ServerLog from "./ServerLog.svelte";
  import ServerNotes from "./ServerNotes.svelte";
  import ServerSettings from "./ServerSettings.svelte";
  import ToolList from "./ToolList.svelte";
  import { dialogs } from "./dialogs.svelte";
  import { type Server, describeError, switchServer } from "./servers";

  const { server }: { server: Server } = $props();
  const { name, entry, error } = $derived(server);
  const description = $derived(
    [server.state, server.toolCount !== null && count(server.toolCount, "tool"), entry?.description]
      .filter(Boolean)
      .join(" · "),
  );
  const plainTokens = $derived(app.snapshot.plainTokens.filter((it) => it.backend === name));

  let effects = $state.raw<ProfileEffect[]>([]);
  app.onChange(async () => (effects = await api.profileEffects(name)));

  const tabs = ["Tools", "Settings", "Log"].map((label) => ({ label, value: label }));
  let tab = $state("Tools");
  let search = $state("");
</script>

<Page title={name} {description}>
  {#snippet leading()}
    <Button
      variant="quiet"
      icon={ChevronLeft}
      aria-label="All servers"
      onclick={() => navigation.go("servers")}
    />
  {/snippet}
  {#snippet actions()}
    <Button icon={RotateCw} disabled={!server.enabled} onclick={() => api.restart(name)}>
      Restart
    </Button>
    <Button onclick={() => dialogs.edit(name)}>Edit</Button>
    <Switch
      label="Use {name}"
      checked={server.enabled}
      disabled={!entry}
      onchange={(on) => switchServer(name, on)}
    />
  {/snippet}

  {#if error && !server.busy}
    <Notice tone={server.tone === "danger" ? "danger" : "warning"}>
      {const { text, output } = $derived(describeError(error))}
      {text}
      {#if output.length > 0}<p class="mono output">{output.join("\n")}</p>{/if}
      {#snippet actions()}<Remedy {server} {error} />{/snippet}
    </Notice>
  {/if}
  {#if plainTokens.length > 0}<PlainTokenNotice server={name} found={plainTokens} />{/if}
  <ForeignVariableNotice server={name} />
  {#if entry}<ServerNotes {entry} {effects} />{/if}

  <div class="stack">
    <div class="inline">
      <div class="grow"><Segmented label="Section" options={tabs} bind:value={tab} /></div>
      {#if tab === "Tools" && server.toolCount}
        <Search label="Search tools" bind:value={search} />
      {/if}
    </div>
    {#if tab === "Tools"}
      <ToolList {server} {effects} {search} onlog={() => (tab = "Log")} />
    {:else if tab === "Settings"}
      <ServerSettings {server} />
    {:else}
      <ServerLog {name} />
    {/if}
  </div>
</Page>

<style>
  .output {
    max-height: 72px;
    margin-top: var(--space-1);
    overflow-y: auto;
    white-space: pre-wrap;
  }
</style>
