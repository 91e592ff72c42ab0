<!-- @component The ticks of an import. -->
<script lang="ts">
  import AppWindow from "@lucide/svelte/icons/app-window";
  import { withMember } from "../app/lists";
  import { app } from "../app/state.svelte";
  import { count, list, sentence } from "../app/words";
  import EmptyState from "../components/EmptyState.svelte";
  import Group from "../components/Group.svelte";
  import Notice from "../components/Notice.svelte";
  import Tick from "../components/Tick.svelte";
  import type { HostState } from "../generated";
  import PlannedServerRow from "./PlannedServerRow.svelte";
  import type { Setup } from "./setup.svelte";

  const { setup, found }: { setup: Setup; found: HostState[] } = $props();
  const { plan, request } = $derived(setup);
  const offerLogin = $derived(request.hosts.length > 0 && !app.snapshot.startAtLogin);
</script>

{#if found.length === 0}
  <Group>
    <EmptyState
      icon={AppWindow}
      title="Start with a server"
      description="No host, such as Cursor, Claude or VS Code, was found on this computer. Add a server now, and connect a host under Hosts once you have one."
    />
  </Group>
{:else}
  <Group title="Hosts to connect" padded>
    <div class="hosts">
      {#each found as host (host.id)}
        <Tick
          label={host.name}
          description={host.error ? "Its file has an error" : count(host.servers, "server")}
          checked={request.hosts.includes(host.id)}
          disabled={host.error !== null}
          onchange={(on) => setup.choose({ hosts: withMember(request.hosts, host.id, on) })}
        />
      {/each}
    </div>
    {#each found as { id, error } (id)}
      {#if error}<Notice tone="warning">{sentence(error)}</Notice>{/if}
    {/each}
    {#if setup.hookable.length > 0 || offerLogin}
      <div class="stack options">
        {#if setup.hookable.length > 0}
          <Tick
            label="Add the prompt hook"
            description="Each prompt in {list(
              setup.hookable.map((host) => host.name),
            )} goes to the router, which names the tools that fit. No prompt is stored. {setup.hookable
              .map((host) => host.hookApproval ?? '')
              .join('')}"
            checked={setup.hook}
            onchange={(on) => (setup.hook = on)}
          />
        {/if}
        {#if offerLogin}
          <Tick
            label="Start at login"
            checked={setup.startAtLogin}
            onchange={(on) => (setup.startAtLogin = on)}
          />
        {/if}
      </div>
    {/if}
  </Group>
{/if}

{#if plan && plan.servers.length > 0}
  <Group title="Servers to move behind the router">
    {#each plan.servers as server (server.key)}<PlannedServerRow {setup} {server} />{/each}
  </Group>
{/if}

<style>
  .hosts {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(136px, 1fr));
    gap: var(--space-3);
  }
  .options {
    padding-top: var(--space-3);
    border-top: 1px solid var(--border);
  }
</style>
