<!-- @component The ticks of an import, and exactly what they will change. -->
<script lang="ts">
  import AppWindow from "@lucide/svelte/icons/app-window";
  import { withMember } from "../app/lists";
  import { app } from "../app/state.svelte";
  import { count, list, sentence } from "../app/words";
  import EmptyState from "../components/EmptyState.svelte";
  import Group from "../components/Group.svelte";
  import Notice from "../components/Notice.svelte";
  import Tick from "../components/Tick.svelte";
  import type { HostChange, HostState } from "../generated";
  import PlannedServerRow from "./PlannedServerRow.svelte";
  import type { Setup } from "./setup.svelte";

  const { setup, found }: { setup: Setup; found: HostState[] } = $props();
  const { plan, request, moving } = $derived(setup);
  const added = $derived(moving.filter((server) => server.action === "add"));
  const tokens = $derived(added.flatMap((it) => it.tokens.filter((token) => token.likely)).length);

  function changesTo({ id, name, file, connects, gains }: HostChange): string {
    const leaving = moving.filter((it) => request.hosts.includes(id) && it.hosts.includes(name));
    const edits = [
      ...(connects ? ["gets one entry, “router”"] : []),
      ...(leaving.length > 0 ? [`gives up ${count(leaving.length, "server")}`] : []),
    ];
    const inFile = edits.length > 0 ? `${app.shortPath(file)} ${list(edits)}.` : "";
    const gained = gains.length > 0 ? `${name} gains ${list(gains)}.` : "";
    return `${inFile} ${gained}`.trim() || "No change.";
  }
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
  </Group>
{/if}

{#if plan && request.hosts.length > 0}
  {#if plan.servers.length > 0}
    <Group title="Servers to move behind the router">
      {#each plan.servers as server (server.key)}<PlannedServerRow {setup} {server} />{/each}
    </Group>
  {/if}

  <Group title="What will change" padded>
    <dl>
      {#if added.length > 0}
        <dt>router.json</dt>
        <dd>Gets {list(added.map((server) => server.backend))}.</dd>
      {/if}
      {#if tokens > 0}
        <dt>Keyring</dt>
        <dd>Gets {count(tokens, "token")} that {tokens > 1 ? "are" : "is"} now in plain text.</dd>
      {/if}
      {#each plan.hosts as host (host.id)}
        <dt>{host.name}</dt>
        <dd>{changesTo(host)}</dd>
      {/each}
    </dl>
    {#each plan.warnings as warning (warning)}<Notice tone="warning">{warning}</Notice>{/each}
    <Notice>
      If you tell a host to always allow <code>call_tool</code>, it may run every tool of every
      server without asking, except those you set to ask first. Always allowing
      <code>call_read_tool</code> permits only read-only tools.
    </Notice>
  </Group>

  {#if setup.hookable.length > 0 || !app.snapshot.startAtLogin}
    <Group title="Also" padded>
      {#if setup.hookable.length > 0}
        <Tick
          label="Add the prompt hook"
          description="Each prompt in {list(
            setup.hookable.map((host) => host.name),
          )} goes to the router, which names the tools that fit. No prompt is stored."
          checked={setup.hook}
          onchange={(on) => (setup.hook = on)}
        />
      {/if}
      {#if !app.snapshot.startAtLogin}
        <Tick
          label="Start at login"
          description="Otherwise it starts when a host first needs it."
          checked={setup.startAtLogin}
          onchange={(on) => (setup.startAtLogin = on)}
        />
      {/if}
    </Group>
  {/if}
{/if}

<style>
  .hosts {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(136px, 1fr));
    gap: var(--space-3);
  }
  dl {
    display: grid;
    grid-template-columns: auto 1fr;
    gap: var(--space-2) var(--space-4);
  }
  dt {
    font-weight: 500;
  }
  dd {
    color: var(--text-muted);
    overflow-wrap: anywhere;
  }
</style>
