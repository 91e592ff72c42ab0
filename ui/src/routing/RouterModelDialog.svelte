<!-- @component Sets up and tests the chat model that picks servers. -->
<script lang="ts">
  import { untrack } from "svelte";
  import TaskDialog from "../app/TaskDialog.svelte";
  import { api } from "../app/api";
  import { app } from "../app/state.svelte";
  import { Trial } from "../app/trial.svelte";
  import { explain, sentence } from "../app/words";
  import Button from "../components/Button.svelte";
  import Field from "../components/Field.svelte";
  import Notice from "../components/Notice.svelte";
  import Tick from "../components/Tick.svelte";
  import type { RouterModel } from "../generated";
  import { secretStore } from "../secrets/store";

  const { onclose }: { onclose: () => void } = $props();
  const saved = untrack(() => app.config.routerModel ?? app.config.switchedOff.routerModel);
  let baseUrl = $state(saved?.baseUrl ?? "");
  let model = $state(saved?.model ?? "");
  let seconds = $state((saved?.timeoutMs ?? 3500) / 1000);
  let key = $state("");
  let removesKey = $state(false);

  /** A saved key never goes to an address that it was not saved for. */
  const savedKey = $derived(baseUrl.trim() === saved?.baseUrl ? saved.apiKey : null);
  const keptKey = $derived(removesKey ? null : savedKey);
  const typed = (): RouterModel => ({
    baseUrl: baseUrl.trim(),
    model: model.trim(),
    apiKey: key.trim() || keptKey,
    timeoutMs: Math.round(seconds * 1000),
  });

  const trial = new Trial<{ failed: boolean; text: string }>(typed);

  async function test() {
    try {
      const { error, latencyMs } = await api.testRouterModel(typed());
      const text = error ? sentence(error) : `It answered in ${Math.round(latencyMs)} ms.`;
      return { failed: error !== null, text };
    } catch (error) {
      return { failed: true, text: explain(error) };
    }
  }
</script>

<TaskDialog
  title="Let a model pick the servers"
  action={saved && !app.config.routerModel ? "Save and switch on" : "Save"}
  task={() => app.after(api.saveRouterModel(typed()))}
  {onclose}
>
  <Field label="Address" hint="Any OpenAI-compatible endpoint, on this computer or hosted.">
    <input class="mono" required placeholder="http://localhost:11434/v1" bind:value={baseUrl} />
  </Field>
  <Field label="Model" hint="A small, fast one is best.">
    <input class="mono" required bind:value={model} />
  </Field>
  <Field
    label="API key"
    hint={saved?.apiKey && !savedKey
      ? "The saved key is for the old address, so it is not kept. Type it again to use it here."
      : secretStore().isReadOnly
        ? `Put it into ${secretStore().name}, and name it here as \${keyring:NAME}.`
        : `It goes to ${secretStore().name}.`}
  >
    <input
      type="password"
      autocomplete="off"
      placeholder={keptKey ? "Unchanged" : "None"}
      bind:value={key}
    />
  </Field>
  {#if savedKey && !key.trim()}
    <Tick label="Remove the saved key" checked={removesKey} onchange={(on) => (removesKey = on)} />
  {/if}
  <Field label="Seconds to wait">
    <input type="number" required min="0.001" step="any" bind:value={seconds} />
  </Field>
  {#if trial.outcome}
    <div {@attach (notice) => notice.scrollIntoView()}>
      <Notice tone={trial.outcome.failed ? "danger" : "good"}>{trial.outcome.text}</Notice>
    </div>
  {/if}
  {#snippet aside()}
    <Button disabled={!baseUrl.trim() || !model.trim()} onclick={() => trial.run(test)}>
      Test
    </Button>
  {/snippet}
</TaskDialog>
