<!-- @component The fields that say how a server is reached. -->
<script lang="ts">
  import Field from "../components/Field.svelte";
  import Pairs from "../components/Pairs.svelte";
  import type { Token } from "../generated";
  import ArgumentFields from "./ArgumentFields.svelte";
  import SandboxFields from "./SandboxFields.svelte";
  import type { Form } from "./form";

  let { form = $bindable(), tokens }: { form: Form; tokens: Token[] } = $props();

  const holdsToken = (key: string) => (name: string) =>
    tokens.some((token) => token.id === `${key}.${name}` && token.likely && !token.placeholder);
</script>

{#if form.remote}
  <Field label="Address">
    <input class="mono" required placeholder="https://mcp.example.com/mcp" bind:value={form.url} />
  </Field>
  <h3>Headers</h3>
  <Pairs
    noun="Header"
    examples={["Authorization", "Bearer …"]}
    hidden={holdsToken("headers")}
    bind:pairs={form.headers}
  />
{:else}
  <Field label="Command">
    <input class="mono" required placeholder="npx" bind:value={form.command} />
  </Field>
  <h3>Arguments</h3>
  <ArgumentFields bind:args={form.args} />
  <h3>Environment variables</h3>
  <Pairs
    noun="Variable"
    examples={["API_KEY", "Value"]}
    hidden={holdsToken("env")}
    bind:pairs={form.env}
  />
  <SandboxFields bind:form />
{/if}

<details>
  <summary>More options</summary>
  <div class="stack">
    <Field label="What it is for" hint="Helps routing to pick this server for the right requests.">
      <input bind:value={form.description} />
    </Field>
    <div class="columns">
      {#if !form.remote}
        <Field label="Start in folder">
          <input
            class="mono"
            placeholder={form.inWorkspace ? "The project’s folder" : "~"}
            bind:value={form.cwd}
          />
        </Field>
        <Field label="File of variables">
          <input class="mono" placeholder=".env" bind:value={form.envFile} />
        </Field>
      {/if}
      <Field label="Give up on a call after" hint="Seconds without progress">
        <input
          type="number"
          min="0"
          step="any"
          placeholder="600"
          bind:value={form.timeoutSeconds}
        />
      </Field>
      <Field label="Stop when idle for" hint="Minutes">
        <input type="number" min="0" step="any" placeholder="Never" bind:value={form.idleMinutes} />
      </Field>
    </div>
  </div>
</details>

<style>
  h3 {
    margin-bottom: calc(-1 * var(--space-2));
    font-weight: 500;
  }
  .columns {
    display: grid;
    grid-template-columns: 1fr 1fr;
    gap: var(--space-3);
  }
</style>
