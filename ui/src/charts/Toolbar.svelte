<!-- @component The window's title, with its filters and its range. -->
<script lang="ts">
  import Settings from "@lucide/svelte/icons/settings";
  import Button from "../components/Button.svelte";
  import Segmented from "../components/Segmented.svelte";
  import type { ChartRange } from "../generated";
  import { feed } from "./feed.svelte";
  import { RANGES } from "./labels";

  const { hosts, servers, profiles }: Record<"hosts" | "servers" | "profiles", string[]> = $props();
</script>

{#snippet choice(key: "host" | "server" | "profile", label: string, names: string[])}
  {const chosen = $derived(feed.filter[key])}
  <select
    aria-label={label}
    bind:value={() => feed.filter[key], (name: string | null) => void feed.narrow({ [key]: name })}
  >
    <option value={null}>All {key}s</option>
    {#each chosen === null || names.includes(chosen) ? names : [chosen, ...names] as name (name)}
      <option value={name}>{name}</option>
    {/each}
  </select>
{/snippet}

<header class="inline">
  <h1>Activity</h1>
  {@render choice("host", "Host", hosts)}
  {@render choice("server", "Server", servers)}
  {#if profiles.length > 0 || feed.filter.profile !== null}
    {@render choice("profile", "Profile", profiles)}
  {/if}
  <Segmented
    label="Range"
    options={RANGES}
    value={feed.filter.range}
    onchange={(range: ChartRange) => feed.narrow({ range })}
  />
  <Button
    variant="quiet"
    icon={Settings}
    aria-label="History settings"
    onclick={() => feed.show("settings")}
  />
</header>

<style>
  header {
    justify-content: flex-end;
    padding: var(--space-3) var(--space-5);
    border-bottom: 1px solid var(--border);
  }
  h1 {
    margin-right: auto;
  }
  select {
    width: 116px;
  }
  @media (width < 820px) {
    h1 {
      display: none;
    }
    select {
      flex: 1;
    }
  }
</style>
