<!-- @component The recorded calls as they happen, with filters. -->
<script lang="ts">
  import ArrowLeftRight from "@lucide/svelte/icons/arrow-left-right";
  import { listen } from "@tauri-apps/api/event";
  import { onMount } from "svelte";
  import { api } from "../app/api";
  import { app } from "../app/state.svelte";
  import { count } from "../app/words";
  import { duration } from "../charts/format";
  import Badge from "../components/Badge.svelte";
  import Button from "../components/Button.svelte";
  import EmptyState from "../components/EmptyState.svelte";
  import Group from "../components/Group.svelte";
  import LinkRow from "../components/LinkRow.svelte";
  import Page from "../components/Page.svelte";
  import Search from "../components/Search.svelte";
  import Switch from "../components/Switch.svelte";
  import Tick from "../components/Tick.svelte";
  import type { RecentCall } from "../generated";
  import { serverLabel } from "../waiting/waiting.svelte";
  import CallDialog from "./CallDialog.svelte";
  import { NO_FILTER, STATES, filtered } from "./calls";
  import { hostName, timeOf } from "./labels";
  import { CallLog } from "./log.svelte";

  const log = new CallLog();
  let filter = $state({ ...NO_FILTER });
  let opened = $state.raw<RecentCall>();

  const { recording } = $derived(app.snapshot);
  const shown = $derived(filtered(log.calls, filter));
  /** It stays open when newer calls push it out. */
  const open = $derived(log.calls.find(({ id }) => id === opened?.id) ?? opened);

  function choices(key: "server" | "host"): string[] {
    const named = [filter[key], ...log.calls.map((call) => call[key])];
    return [...new Set(named.filter((name) => name !== null))].sort();
  }

  const record = (on: boolean) => app.after(api.recordCalls(on));

  $effect(() => {
    if (recording === "off") [opened, filter] = [undefined, { ...NO_FILTER }];
  });

  onMount(() => {
    const listening = listen("calls", () => void log.refresh());
    void listening.then(() => log.refresh());
    return () => void listening.then((stop) => stop());
  });
</script>

<Page
  title="Recent calls"
  description={log.calls.length > 0
    ? `${shown.length} of ${count(log.calls.length, "call")} · known secrets are masked`
    : "Who called what, and what came back."}
>
  {#snippet actions()}
    <span class="muted">Record</span>
    <Switch
      label="Record calls"
      checked={recording !== "off"}
      disabled={recording === "followed"}
      onchange={record}
    />
  {/snippet}

  <div class="stack">
    {#if log.calls.length > 0}
      <div class="inline filters">
        <Search label="Search calls" bind:value={filter.text} />
        <select aria-label="Server" bind:value={filter.server}>
          <option value={null}>All servers</option>
          {#each choices("server") as name (name)}
            <option value={name}>{serverLabel(name)}</option>
          {/each}
        </select>
        <select aria-label="Host" bind:value={filter.host}>
          <option value={null}>All hosts</option>
          {#each choices("host") as id (id)}<option value={id}>{hostName(id)}</option>{/each}
        </select>
        <Tick
          label="Errors only"
          checked={filter.onlyErrors}
          onchange={(on) => (filter.onlyErrors = on)}
        />
      </div>
    {/if}
    <Group>
      {#each shown as call (call.id)}
        {const { label, tone } = $derived(STATES[call.state])}
        <LinkRow label={call.name} onclick={() => (opened = call)}>
          <span class="muted small figures">{timeOf(call.time)}</span>
          <span class="grow lines">
            <span class="inline">
              <span class="name truncate">{call.name}</span>
              <span class="muted small truncate">{hostName(call.host)}</span>
            </span>
            <span class="muted mono truncate">{call.arguments.slice(0, 200)}</span>
          </span>
          {#snippet controls()}
            {#if call.state !== "ok"}<Badge {tone}>{label}</Badge>{/if}
            {#if call.state !== "running"}
              <span class="muted small figures">{duration(call.durationMs)}</span>
            {/if}
          {/snippet}
        </LinkRow>
      {:else}
        {#if recording === "off"}
          <EmptyState
            icon={ArrowLeftRight}
            title="Nothing is recorded"
            description="Recording keeps the last 200 calls in memory, with their arguments and results. They never reach the disk, and are forgotten when you stop."
          >
            <Button variant="primary" onclick={() => record(true)}>Start recording</Button>
          </EmptyState>
        {:else if log.calls.length === 0}
          <EmptyState
            icon={ArrowLeftRight}
            title="No calls yet"
            description="Ask a connected host for something that needs a tool."
          />
        {:else}
          <EmptyState
            icon={ArrowLeftRight}
            title="No match"
            description="No call fits the filters."
          >
            <Button onclick={() => (filter = { ...NO_FILTER })}>Show all</Button>
          </EmptyState>
        {/if}
      {/each}
    </Group>
  </div>
</Page>

{#if open}<CallDialog call={open} onclose={() => (opened = undefined)} />{/if}

<style>
  .filters {
    flex-wrap: wrap;
  }
  select {
    max-width: 180px;
  }
  .lines {
    display: grid;
  }
  .name {
    font-weight: 550;
  }
  .figures {
    font-variant-numeric: tabular-nums;
  }
</style>
