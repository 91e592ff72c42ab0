<!-- @component Asks before a tool in confirmTools runs, one call at a time. -->
<script lang="ts">
  import { invoke } from "@tauri-apps/api/core";
  import { listen } from "@tauri-apps/api/event";
  import { count } from "../app/words";
  import Button from "../components/Button.svelte";
  import type { Confirmation } from "../generated";
  import Alert from "./Alert.svelte";

  /** The window appears under the user's hands, and a stray click must not be a yes. */
  const ARMED_AFTER_MS = 700;

  let calls = $state.raw<Confirmation[]>([]);
  let armedFor = $state<number>();
  const call = $derived(calls[0]);
  const id = $derived(call?.id);

  async function refresh() {
    calls = await invoke<Confirmation[]>("confirmations");
  }
  void listen("changed", () => void refresh()).then(refresh);

  $effect(() => {
    const shown = id;
    const timer = setTimeout(() => (armedFor = shown), ARMED_AFTER_MS);
    return () => clearTimeout(timer);
  });

  const answer = (allow: boolean) => invoke("answer_confirmation", { id, allow });
</script>

<svelte:head><title>Allow this call?</title></svelte:head>

{#if call}
  {#key id}
    <Alert title="Allow {call.tool} to run?" oncancel={() => answer(false)}>
      <p>
        <strong>{call.host}</strong> wants to call this tool of <strong>{call.server}</strong>, with
        these arguments:
      </p>
      <!-- svelte-ignore a11y_no_noninteractive_tabindex (WebKit scrolls only what has the focus) -->
      <pre class="grow" tabindex="0">{call.arguments}</pre>
      {#snippet actions()}
        {#if calls.length > 1}
          <p class="muted grow">{count(calls.length - 1, "more call")} waiting</p>
        {/if}
        <Button onclick={() => answer(false)} {@attach (button) => button.focus()}>
          Don’t allow
        </Button>
        <Button variant="primary" disabled={armedFor !== id} onclick={() => answer(true)}>
          Allow
        </Button>
      {/snippet}
    </Alert>
  {/key}
{/if}
