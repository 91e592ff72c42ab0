<!-- @component The hosts on this computer, and who is attached now. -->
<script lang="ts">
  import { app } from "../app/state.svelte";
  import { count } from "../app/words";
  import Badge from "../components/Badge.svelte";
  import Button from "../components/Button.svelte";
  import Dot from "../components/Dot.svelte";
  import Group from "../components/Group.svelte";
  import Page from "../components/Page.svelte";
  import Row from "../components/Row.svelte";
  import type { HostDetails } from "../generated";
  import DisconnectDialog from "./DisconnectDialog.svelte";
  import HostRows from "./HostRows.svelte";
  import RuleGapsNotice from "./RuleGapsNotice.svelte";
  import { connect, describe } from "./attached";

  const installed = $derived(app.hosts.filter((host) => host.installed));
  const others = $derived(
    app.hosts.filter((host) => !host.installed).sort((a, b) => a.name.localeCompare(b.name)),
  );
  const anyInUse = $derived(
    app.status.hosts.length > 0 || app.hosts.some((host) => host.connection !== "none"),
  );
  const hasNone = $derived(installed.length === 0);
  // Bound, or each new reading of the hosts would undo the user's click.
  let showsOthers = $derived(hasNone);
  let leaving = $state.raw<HostDetails>();

  void app.refreshHosts();
</script>

<Page title="Hosts" description="The editors and AI apps that use your servers.">
  {#if installed.length > 0}
    <div class="stack">
      {#each installed as host (host.id)}
        <Group><HostRows {host} ondisconnect={() => (leaving = host)} /></Group>
        <RuleGapsNotice {host} />
      {/each}
    </div>
  {/if}

  {#if anyInUse}<Group title="Attached now">
      {#each app.status.hosts as attached, index (index)}
        {const { name, reload } = $derived(describe(attached))}
        {const folder = $derived(attached.workspace && app.shortPath(attached.workspace))}
        <Row title={name} description={attached.stale ? reload : (folder ?? "No folder open")}>
          {#snippet leading()}<Dot tone={attached.stale ? "warning" : "good"} />{/snippet}
          {#if attached.stale}<Badge tone="warning">Old tool list</Badge>{/if}
        </Row>
      {:else}
        <Row title="None" description="Open or reload a connected host, and it shows here." />
      {/each}
    </Group>{/if}

  {#if others.length > 0}
    <details bind:open={showsOthers}>
      <summary>{count(others.length, "host")} not found on this computer</summary>
      <Group>
        {#each others as host (host.id)}
          <Row title={host.name}>
            <Button aria-label="Connect {host.name}" onclick={() => connect(host)}>Connect</Button>
          </Row>
        {/each}
      </Group>
    </details>
  {/if}
</Page>

{#if leaving}<DisconnectDialog host={leaving} onclose={() => (leaving = undefined)} />{/if}
