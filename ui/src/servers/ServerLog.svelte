<!-- @component The end of what a server has written to standard error. -->
<script lang="ts">
  import ScrollText from "@lucide/svelte/icons/scroll-text";
  import { api } from "../app/api";
  import { app } from "../app/state.svelte";
  import Button from "../components/Button.svelte";
  import EmptyState from "../components/EmptyState.svelte";
  import Group from "../components/Group.svelte";

  const { name }: { name: string } = $props();
  let log = $state<string>();

  async function load() {
    log = (await api.serverLog(name)).join("\n");
  }
  app.onChange(load);
</script>

{#if log}
  {#key log}
    <!-- svelte-ignore a11y_no_noninteractive_tabindex (WebKit scrolls only what has the focus) -->
    <pre tabindex="0" {@attach (element) => element.scrollTo(0, element.scrollHeight)}>{log}</pre>
  {/key}
  <div class="inline">
    <p class="muted small grow">The latest lines, with known secrets masked.</p>
    <Button onclick={load}>Refresh</Button>
  </div>
{:else if log !== undefined}
  <Group>
    <EmptyState
      icon={ScrollText}
      title="Nothing logged"
      description="What the server writes while it runs shows here."
    >
      <Button onclick={load}>Refresh</Button>
    </EmptyState>
  </Group>
{/if}

<style>
  pre {
    min-height: 120px;
    max-height: calc(100vh - 260px);
    border: 1px solid var(--border);
    border-radius: var(--radius-lg);
    background: var(--surface);
  }
</style>
