<!-- @component Sets up and tests the chat model that picks servers. -->
<script lang="ts">
  import { untrack } from "svelte";
  import TaskDialog from "../app/TaskDialog.svelte";
  import { api } from "../app/api";
  import { app } from "../app/state.svelte";
  import { explain, sentence } from "../app/words";
  import Button from "../components/Button.svelte";
  import Field from "../components/Field.svelte";
  import Notice from "../components/Notice.svelte";
  import type { RouterModel } from "../generated";

  const SECRET = "routerModel.apiKey";

  const { onclose }: { onclose: () => void } = $props();
  const saved = untrack(() => app.config.routerModel);
  let baseUrl = $state(saved?.baseUrl ?? "");
  let model = $state(saved?.model ?? "");
  let seconds = $state((saved?.timeoutMs ?? 3500) / 1000);
  let key = $state("");
  let trial = $state.raw<{ failed: boolean; text: string }>();

  /** A saved key never goes to an address that it was not saved for. */
  const keptKey = $derived(baseUrl.trim() === saved?.baseUrl ? saved.apiKey : null);
  const typed = (): RouterModel => ({
    baseUrl: baseUrl.trim(),
    model: model.trim(),
    apiKey: key.trim() || keptKey,
    timeoutMs: Math.round(seconds * 1000),
  });

  async function test() {
    trial = undefined;
    try {
      const { error, latencyMs } = await api.testRouterModel(typed());
      const text = error ? sentence(error) : `It answered in ${Math.round(latencyMs)} ms.`;
      trial = { failed: error !== null, text };
    } catch (error) {
      trial = { failed: true, text: explain(error) };
    }
  }

  async function save() {
    const settings = typed();
    const isReference = /^\$\{.+\}$/.test(key.trim());
    if (key.trim() && !isReference) {
      await api.setSecret(SECRET, key.trim());
      settings.apiKey = `\${keyring:${SECRET}}`;
    }
    // Key by key, which leaves any others that the user wrote there.
    await app.edit(
      ...Object.entries(settings).map(([name, value]) => ({
        kind: "setSetting" as const,
        path: ["routerModel", name],
        value,
      })),
    );
  }
</script>

<TaskDialog title="Let a model pick the servers" action="Save" task={save} {onclose}>
  <Field label="Address" hint="Any OpenAI-compatible endpoint, on this computer or hosted.">
    <input class="mono" required placeholder="http://localhost:11434/v1" bind:value={baseUrl} />
  </Field>
  <Field label="Model" hint="A small, fast one is best.">
    <input class="mono" required bind:value={model} />
  </Field>
  <Field label="API key" hint="It goes to the keyring.">
    <input
      type="password"
      autocomplete="off"
      placeholder={keptKey ? "Unchanged" : "None"}
      bind:value={key}
    />
  </Field>
  <Field label="Seconds to wait">
    <input type="number" required min="0.001" step="any" bind:value={seconds} />
  </Field>
  {#if trial}
    <div {@attach (notice) => notice.scrollIntoView()}>
      <Notice tone={trial.failed ? "danger" : "good"}>{trial.text}</Notice>
    </div>
  {/if}
  {#snippet aside()}
    <Button disabled={!baseUrl.trim() || !model.trim()} onclick={test}>Test</Button>
  {/snippet}
</TaskDialog>
