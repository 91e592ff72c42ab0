<!-- @component Why a server is not working, with the button that deals with it. -->
<script lang="ts">
  import Notice from "../components/Notice.svelte";
  import Remedy from "./Remedy.svelte";
  import { type Server, describeError } from "./servers";

  const { server }: { server: Server } = $props();
  const { error } = $derived(server);
</script>

{#if error && !server.busy}
  <Notice tone={server.tone === "danger" ? "danger" : "warning"}>
    {const { text, output } = $derived(describeError(error))}
    {text}
    {#if output.length > 0}<p class="mono output">{output.join("\n")}</p>{/if}
    {#snippet actions()}<Remedy {server} {error} />{/snippet}
  </Notice>
{/if}

<style>
  .output {
    max-height: 72px;
    margin-top: var(--space-1);
    overflow-y: auto;
    white-space: pre-wrap;
  }
</style>
