<!-- @component Exactly what an import will change. -->
<script lang="ts">
  import { app } from "../app/state.svelte";
  import { count, list } from "../app/words";
  import Group from "../components/Group.svelte";
  import Notice from "../components/Notice.svelte";
  import type { HostChange, ImportPlan } from "../generated";
  import type { Setup } from "./setup.svelte";

  const { setup, plan }: { setup: Setup; plan: ImportPlan } = $props();
  const { request, moving } = $derived(setup);
  const added = $derived(moving.filter((server) => server.action === "add"));
  const tokens = $derived(added.flatMap((it) => it.tokens.filter((token) => token.likely)).length);

  function changesTo({ id, name, file, connects, gains }: HostChange): string {
    const leaving = moving.filter((it) => request.hosts.includes(id) && it.hosts.includes(name));
    const edits = [
      ...(connects ? ["gets the router’s entry"] : []),
      ...(leaving.length > 0 ? [`gives up ${count(leaving.length, "server")}`] : []),
    ];
    const inFile = edits.length > 0 ? `${app.shortPath(file)} ${list(edits)}.` : "";
    const gained = gains.length > 0 ? `${name} gains ${list(gains)}.` : "";
    return `${inFile} ${gained}`.trim() || "No change.";
  }
</script>

<Group title="What will change" padded>
  <dl class="small">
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
</Group>

<Notice>
  <p class="small">
    If you tell a host to always allow <code>call_tool</code>, it may run every tool of every
    server, except those you set to ask first. <code>call_read_tool</code> runs only read-only tools.
  </p>
</Notice>
{#if plan.warnings.length > 0}
  <Notice tone="warning">
    <div class="stack small">
      {#each plan.warnings as warning (warning)}<p>{warning}</p>{/each}
    </div>
  </Notice>
{/if}

<style>
  dt {
    font-weight: 600;
  }
  dd {
    color: var(--text-muted);
    overflow-wrap: anywhere;
  }
  dd + dt {
    margin-top: var(--space-2);
  }
</style>
