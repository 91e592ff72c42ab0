<!-- @component The encoder's switch, its state, and that of its download. -->
<script lang="ts">
  import { api } from "../app/api";
  import { app } from "../app/state.svelte";
  import { sentence } from "../app/words";
  import Badge from "../components/Badge.svelte";
  import Button from "../components/Button.svelte";
  import Spinner from "../components/Spinner.svelte";
  import SwitchRow from "../components/SwitchRow.svelte";

  const { encoder } = $derived(app.status);
  const megabytes = (bytes: number) => Math.round(bytes / 1e6);
  const description = $derived.by(() => {
    switch (encoder.state) {
      case "off":
        return app.config.encoder === null
          ? "Off, so only words are matched. The built-in one is a download of 23 MB."
          : "Off, so only words are matched.";
      case "downloading":
        return `Downloading, ${megabytes(encoder.done)} of ${megabytes(encoder.total)} MB. Routing goes by words meanwhile.`;
      case "indexing":
        return "Reading your tools. Routing goes by words meanwhile.";
      case "ready":
        return `${encoder.name} finds tools that share no word with the request.`;
      case "failed":
        return `${sentence(encoder.message)} Routing goes by words meanwhile.`;
    }
  });
</script>

<SwitchRow
  title="Encoder"
  {description}
  checked={app.config.semanticThreshold > 0}
  onchange={(on) => app.switchFeature("encoder", on)}
>
  {#if encoder.state === "downloading"}
    <progress aria-label="Download" value={encoder.done} max={encoder.total}></progress>
  {:else if encoder.state === "indexing"}
    <Spinner />
  {:else if encoder.state === "ready"}
    <Badge tone="good">Ready</Badge>
  {:else if encoder.state === "failed"}
    <Button onclick={api.retryEncoder}>Try again</Button>
  {/if}
</SwitchRow>

<style>
  progress {
    width: 120px;
  }
</style>
