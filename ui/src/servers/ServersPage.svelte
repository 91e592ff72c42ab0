<!-- @component Every server, with its live state. -->
<script lang="ts">
  import Plus from "@lucide/svelte/icons/plus";
  import ServerIcon from "@lucide/svelte/icons/server";
  import { navigation } from "../app/navigation.svelte";
  import { app } from "../app/state.svelte";
  import { count } from "../app/words";
  import Button from "../components/Button.svelte";
  import EmptyState from "../components/EmptyState.svelte";
  import Group from "../components/Group.svelte";
  import Notice from "../components/Notice.svelte";
  import Page from "../components/Page.svelte";
  import Search from "../components/Search.svelte";
  import Switch from "../components/Switch.svelte";
  import { connect } from "../hosts/attached";
  import ProjectGroups from "../projects/ProjectGroups.svelte";
  import ProjectNotices from "../projects/ProjectNotices.svelte";
  import WaitingNotice from "../waiting/WaitingNotice.svelte";
  import ServerRow from "./ServerRow.svelte";
  import { dialogs } from "./dialogs.svelte";
  import { type Server, servers, switchServer } from "./servers";

  const SEARCH_FROM = 8;

  let search = $state("");
  const all = $derived(servers());
  const shown = $derived(all.filter((it) => it.name.toLowerCase().includes(search.toLowerCase())));
  const ailing = $derived(shown.filter((server) => server.needsAttention));
  const well = $derived(shown.filter((server) => !server.needsAttention));
  const troubled = $derived(all.filter((server) => server.needsAttention).length);
  const importable = $derived(app.hosts.some((host) => host.servers > 0));
  const unused = $derived(
    app.status.hosts.length === 0 && app.hosts.every((host) => host.connection === "none"),
  );
  const firstHost = $derived(app.hosts.find((host) => host.installed) ?? app.hosts[0]);
  const description = $derived.by(() => {
    if (all.length === 0) return "They run once, for all your hosts.";
    const on = `${all.filter((server) => server.enabled).length} of ${count(all.length, "server")} on`;
    const attention = troubled > 0 && `${troubled} need${troubled > 1 ? "" : "s"} attention`;
    const { activeProfile } = app.config;
    const profile = activeProfile !== null && `the profile “${activeProfile}” is active`;
    return [on, attention, profile].filter(Boolean).join(" · ");
  });

  const add = () => (dialogs.open ??= { kind: "paste" });
</script>

<svelte:window
  onkeydown={(event) => (event.ctrlKey || event.metaKey) && event.key === "n" && add()}
/>

{#snippet row(server: Server)}
  <ServerRow {server} dim={!server.enabled}>
    <Switch
      label="Use {server.name}"
      checked={server.enabled}
      disabled={!server.entry}
      onchange={(on) => switchServer(server.name, on)}
    />
  </ServerRow>
{/snippet}

<Page title="Servers" {description}>
  {#snippet actions()}
    {#if all.length >= SEARCH_FROM || search}<Search label="Search" bind:value={search} />{/if}
    {#if all.length > 0}<Button variant="primary" icon={Plus} onclick={add}>Add server</Button>{/if}
  {/snippet}

  {#if all.length > 0 && unused && firstHost}
    <Notice tone="accent" title="No host uses these servers yet">
      Connect your editor, and it reaches them all through one entry.
      {#snippet actions()}
        <Button onclick={() => connect(firstHost)}>Connect {firstHost.name}</Button>
      {/snippet}
    </Notice>
  {/if}

  <ProjectNotices />
  <WaitingNotice />

  {#if ailing.length > 0}
    <Group>
      {#each ailing as server (server.name)}{@render row(server)}{/each}
    </Group>
  {/if}
  {#if well.length > 0 || ailing.length === 0}
    <Group>
      {#each well as server (server.name)}
        {@render row(server)}
      {:else}
        {#if search}
          <EmptyState icon={ServerIcon} title="No match" description="No server has that name.">
            <Button onclick={() => (search = "")}>Show all</Button>
          </EmptyState>
        {:else}
          <EmptyState
            icon={ServerIcon}
            title="No servers yet"
            description="A server gives the model tools, such as those of GitHub or a database. Paste what its README says, and it is set up for you."
          >
            <Button variant="primary" icon={Plus} onclick={add}>Add server</Button>
            {#if importable}
              <Button onclick={() => navigation.go("import")}>Import from a host</Button>
            {/if}
          </EmptyState>
        {/if}
      {/each}
    </Group>{/if}

  <ProjectGroups {search} />
</Page>
