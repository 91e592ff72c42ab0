<!-- @component Calls, errors and latency by server. A server opens into its tools. -->
<script lang="ts">
  import ChevronDown from "@lucide/svelte/icons/chevron-down";
  import ChevronRight from "@lucide/svelte/icons/chevron-right";
  import { SvelteSet } from "svelte/reactivity";
  import Group from "../components/Group.svelte";
  import type { CallFigures, ServerCalls, StoppedCalls } from "../generated";
  import { endingsOf } from "./endings";
  import { count, counted, duration } from "./format";

  const { servers, stopped }: { servers: ServerCalls[]; stopped: StoppedCalls[] } = $props();
  const opened = new SvelteSet<string>();
  const most = $derived(servers[0]?.calls.count ?? 1);
  const anyRefused = $derived(stopped.some((row) => row.refused > 0));
  const headings = $derived([
    "Calls",
    "Errors",
    ...(anyRefused ? ["Refused"] : []),
    "Misses",
    "p50",
    "p95",
  ]);
</script>

{#snippet figures(calls: CallFigures, which: (row: StoppedCalls) => boolean)}
  {const { succeeded, errors, refused, cancelled } = $derived(endingsOf(calls, stopped, which))}
  <td
    title="{count(succeeded)} without error, {counted(errors, 'error')}, {count(
      refused,
    )} refused, {count(cancelled)} cancelled"
  >
    <div class="bar" style:width="{(100 * calls.count) / most}%">
      {#each Object.entries( { blue: succeeded, red: errors, amber: refused, grey: cancelled } ) as [colour, share] (colour)}
        <div style:flex-grow={share} style:background="var(--series-{colour})"></div>
      {/each}
    </div>
  </td>
  <td class="number">{count(calls.count)}</td>
  <td class={["number", { muted: calls.errors === 0 }]}>{count(calls.errors)}</td>
  {#if anyRefused}<td class={["number", { muted: refused === 0 }]}>{count(refused)}</td>{/if}
  <td class={["number", { muted: calls.misses === 0 }]}>{count(calls.misses)}</td>
  <td class="number">{duration(calls.latency?.p50)}</td>
  <td class="number">{duration(calls.latency?.p95)}</td>
{/snippet}

{#if servers.length > 0}
  <Group title="Servers and tools">
    <table>
      <thead>
        <tr>
          <th colspan="2">Server</th>
          {#each headings as heading (heading)}
            <th class="number figure">{heading}</th>
          {/each}
        </tr>
      </thead>
      <tbody>
        {#each servers as { server, calls, tools } (server)}
          {const open = $derived(opened.has(server))}
          <tr class="opens" onclick={() => (open ? opened.delete(server) : opened.add(server))}>
            <th scope="row" title={server}>
              <button class="inline" aria-expanded={open}>
                {#if open}<ChevronDown size={14} />{:else}<ChevronRight size={14} />{/if}
                <span class="truncate">{server}</span>
              </button>
            </th>
            {@render figures(calls, (row) => row.server === server)}
          </tr>
          {#each open ? tools : [] as { tool, calls } (tool)}
            <tr class="tool">
              <th scope="row" class="mono" title={tool}>{tool}</th>
              {@render figures(calls, (row) => row.server === server && row.tool === tool)}
            </tr>
          {/each}
        {/each}
      </tbody>
    </table>
  </Group>
{/if}

<style>
  .figure {
    width: 84px;
  }
  button {
    font-weight: 500;
  }
  .tool > :global(*) {
    height: 28px;
    border-top: 0;
  }
  .tool th {
    padding-left: 38px;
  }
  .bar {
    display: flex;
    min-width: 2px;
    height: 8px;
    overflow: hidden;
    border-radius: 2px;
  }
</style>
