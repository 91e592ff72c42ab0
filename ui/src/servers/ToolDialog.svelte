<!-- @component One tool: its description, its switches, its schema, and a form to try it. -->
<script lang="ts">
  import Play from "@lucide/svelte/icons/play";
  import { api } from "../app/api";
  import { type JsonObject, asObject, asText } from "../app/json";
  import { explain, list } from "../app/words";
  import Button from "../components/Button.svelte";
  import Dialog from "../components/Dialog.svelte";
  import Field from "../components/Field.svelte";
  import Group from "../components/Group.svelte";
  import Notice from "../components/Notice.svelte";
  import Segmented from "../components/Segmented.svelte";
  import Tick from "../components/Tick.svelte";
  import type { ToolInfo, ToolMark, ToolOverride } from "../generated";
  import OverrideDialog from "./OverrideDialog.svelte";
  import { argumentsOf, parametersOf, resultText } from "./parameters";
  import type { ToolTexts } from "./override";

  const SHOWN_CHARACTERS = 50_000;

  interface Props {
    tool: ToolInfo;
    change: ToolOverride | undefined;
    /** The server’s `confirmWrites` covers it. */
    askedByServer: boolean;
    notes: string[];
    onmark: (mark: ToolMark, on: boolean) => Promise<unknown>;
    onclose: () => void;
  }
  const { tool, change, askedByServer, notes, onmark, onclose }: Props = $props();
  const name = $derived(tool.name);

  const tabs = ["About", "Try it", "Schema"].map((label) => ({ label, value: label }));
  let tab = $state("About");
  let definition = $state.raw<JsonObject>();
  const schema = $derived(definition?.inputSchema);
  const fixed = $derived(Object.keys(change?.arguments ?? {}));
  const allParameters = $derived(parametersOf(schema));
  const parameters = $derived(allParameters.filter(({ name }) => !fixed.includes(name)));
  let changing = $state.raw<ToolTexts>();
  const typed = $state<(string | undefined)[]>([]);
  let running = $state(false);
  let outcome = $state.raw<{ failed: boolean; text: string }>();
  let refusal = $state<string>();

  $effect(() => {
    void api.toolDefinition(name).then((found) => (definition = asObject(found)));
  });

  async function startChange() {
    // What was typed goes by position, which other fixed arguments would move.
    typed.length = 0;
    changing = {
      name: change?.name ?? "",
      description: change?.description ?? "",
      arguments: await api.fixedArguments(tool.server, tool.tool),
    };
  }

  async function mark(kind: ToolMark, on: boolean) {
    refusal = await onmark(kind, on).then(() => undefined, explain);
  }

  async function run() {
    if (running) return;
    running = true;
    try {
      const result = await api.tryTool(name, argumentsOf(parameters, typed));
      outcome = { failed: asObject(result).isError === true, text: resultText(result) };
    } catch (error) {
      outcome = { failed: true, text: explain(error) };
    } finally {
      running = false;
    }
  }
</script>

<Dialog title={tool.tool} wide {onclose} onsubmit={run}>
  <Segmented label="Section" options={tabs} bind:value={tab} />

  {#if tab === "About"}
    <p class="description selectable">{tool.description || "The server gives no description."}</p>
    <Group padded>
      <Tick
        label="Always include"
        description="It is in every host’s list, whatever the request."
        checked={tool.alwaysInclude}
        onchange={(on) => mark("alwaysInclude", on)}
      />
      <Tick
        label="Read-only"
        description={tool.readOnlyHint
          ? "The server says that it changes nothing."
          : "A host that always allows call_read_tool then runs it without asking."}
        checked={tool.readOnly}
        disabled={tool.readOnlyHint}
        onchange={(on) => mark("readOnly", on)}
      />
      <Tick
        label="Ask me first"
        description={askedByServer
          ? "The server’s setting covers it: you are asked before any tool that is not read-only."
          : "You see the arguments of each call, and it runs only if you agree."}
        checked={tool.confirm || askedByServer}
        disabled={askedByServer}
        onchange={(on) => mark("confirm", on)}
      />
    </Group>
    {#if refusal}<Notice tone="danger">{refusal}</Notice>{/if}
    {#each notes as note (note)}<p class="muted small">{note}</p>{/each}
    <p class="muted small">Hosts know it as <code>{name}</code></p>
    {#if fixed.length > 0}<p class="muted small">Fixed for every call: {list(fixed)}</p>{/if}
  {:else if tab === "Schema"}
    <pre>{JSON.stringify(schema ?? {}, null, 2)}</pre>
  {:else}
    {#each parameters as parameter, index (parameter.name)}
      {const { required, choices, isText, isNumber, fallback } = $derived(parameter)}
      <Field label="{parameter.name}{required ? '' : ' (optional)'}" hint={parameter.description}>
        {#if choices.length > 0}
          <select {required} bind:value={typed[index]}>
            <option value="">{fallback && `Default: ${fallback}`}</option>
            {#each choices as choice, position (position)}
              <option value={JSON.stringify(choice)}>{asText(choice)}</option>
            {/each}
          </select>
        {:else if isText || isNumber}
          <input {required} placeholder={fallback} bind:value={typed[index]} />
        {:else}
          <textarea
            class="mono"
            {required}
            placeholder={fallback || "JSON"}
            bind:value={typed[index]}></textarea>
        {/if}
      </Field>
    {:else}
      <p class="muted">It takes no {fixed.length > 0 ? "other " : ""}arguments.</p>
    {/each}
    {#if fixed.length > 0}<p class="muted small">Fixed for every call: {list(fixed)}</p>{/if}
    {#if outcome}
      {#key outcome}
        <div class="stack" {@attach (result) => result.scrollIntoView()}>
          <Notice tone={outcome.failed ? "danger" : "good"}>
            {outcome.failed ? "The call failed." : "The tool answered."}
            {#if outcome.text.length > SHOWN_CHARACTERS}Only the start is shown.{/if}
          </Notice>
          <pre>{outcome.text.slice(0, SHOWN_CHARACTERS)}</pre>
        </div>
      {/key}
    {/if}
  {/if}

  {#snippet actions()}
    {#if tab === "Try it" && !tool.readOnly}
      <p class="muted small grow">This is a real call, and may change things.</p>
    {/if}
    {#if tab === "About"}
      <div class="grow"><Button disabled={!definition} onclick={startChange}>Change…</Button></div>
    {/if}
    <Button onclick={onclose}>Done</Button>
    {#if tab === "Try it"}
      <Button type="submit" variant="primary" icon={Play} busy={running}>Run</Button>
    {/if}
  {/snippet}
</Dialog>

{#if changing}
  <OverrideDialog
    {tool}
    original={{
      description: asText(definition?.description),
      parameters: allParameters.map(({ name }) => name),
    }}
    saved={changing}
    onclose={() => (changing = undefined)}
  />
{/if}

<style>
  .description {
    max-height: 160px;
    overflow-y: auto;
    white-space: pre-line;
  }
</style>
