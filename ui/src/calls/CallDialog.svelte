<!-- @component One call in full, and the command that makes it again. -->
<script lang="ts">
  import { untrack } from "svelte";
  import { api } from "../app/api";
  import { app } from "../app/state.svelte";
  import { count, explain } from "../app/words";
  import { duration } from "../charts/format";
  import Button from "../components/Button.svelte";
  import Dialog from "../components/Dialog.svelte";
  import Notice from "../components/Notice.svelte";
  import type { RecentCall } from "../generated";
  import { STATES, plainText } from "./calls";
  import { hostName, timeOf } from "./labels";

  const MASK = "[secret]";
  const KEPT_BYTES = 32 * 1024;

  const { call, onclose }: { call: RecentCall; onclose: () => void } = $props();
  const text = $derived(plainText(call.result));
  const facts = $derived(
    [
      hostName(call.host),
      call.workspace !== null && `in ${app.shortPath(call.workspace)}`,
      timeOf(call.time),
      STATES[call.state].label,
      call.state !== "running" && duration(call.durationMs),
    ].filter(Boolean),
  );

  // Fetched ahead, since WebKit opens the clipboard only during the click itself.
  let command = $state<string>();
  let remark = $state("");
  api.callCommand(untrack(() => call)).then(
    (line) => (command = line),
    (error: unknown) => (remark = explain(error)),
  );

  async function copy(line: string) {
    remark = await navigator.clipboard.writeText(line).then(() => "Copied.", explain);
  }
</script>

{#snippet block(label: string, content: string)}
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (WebKit scrolls only what has the focus) -->
  <pre tabindex="0" aria-label={label}>{content}</pre>
{/snippet}

<Dialog title={call.name.slice(0, 200)} wide {onclose}>
  <p class="muted selectable">{facts.join(" · ")}</p>
  <h3>Arguments</h3>
  {@render block("Arguments", call.arguments)}
  {#if command && call.arguments.includes(MASK)}
    <Notice>The command has {MASK} in the place of a secret. Put the real value there.</Notice>
  {/if}
  {#if call.result}
    <div class="inline">
      <h3 class="grow">Result</h3>
      <span class="muted small">
        {count(call.resultBytes, "byte")}{call.resultBytes > KEPT_BYTES
          ? ", of which this is the beginning"
          : ""}
      </span>
    </div>
    {@render block("Result", text ?? call.result)}
    {#if text !== undefined}
      <details>
        <summary>As it was sent</summary>
        {@render block("Result as JSON", call.result)}
      </details>
    {/if}
  {/if}
  {#snippet actions()}
    <p class="muted small grow" role="status">{remark}</p>
    {#if command}
      {const line = $derived(command)}
      <Button onclick={() => copy(line)}>Copy as command</Button>
    {/if}
    <Button variant="primary" onclick={onclose}>Close</Button>
  {/snippet}
</Dialog>

<style>
  pre {
    flex: none;
    max-height: 200px;
  }
</style>
