<!-- @component One server: what is wrong with it, its tools, who may use it, and its log. -->
<script lang="ts">
  import RotateCw from "@lucide/svelte/icons/rotate-cw";
  import { api } from "../app/api";
  import { app } from "../app/state.svelte";
  import { count } from "../app/words";
  import Button from "../components/Button.svelte";
  import Page from "../components/Page.svelte";
  import Search from "../components/Search.svelte";
  import Segmented from "../components/Segmented.svelte";
  import Switch from "../components/Switch.svelte";
  import type { ProfileEffect } from "../generated";
  import PlainTokenNotice from "../secrets/PlainTokenNotice.svelte";
  import WaitingNotice from "../waiting/WaitingNotice.svelte";
  import AllServersButton from "./AllServersButton.svelte";
  import ForeignVariableNotice from "./ForeignVariableNotice.svelte";
  import ServerError from "./ServerError.svelte";
  import ServerLog from "./ServerLog.svelte";
  import ServerNotes from "./ServerNotes.svelte";
  import ServerSettings from "./ServerSettings.svelte";
  import ToolList from "./ToolList.svelte";
  import { dialogs } from "./dialogs.svelte";
  import { type Server, switchServer } from "./servers";

  const { server }: { server: Server } = $props();
  const { name, entry } = $derived(server);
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
  {#snippet leading()}<AllServersButton />{/snippet}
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

  <ServerError {server} />
  <WaitingNotice server={name} />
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
