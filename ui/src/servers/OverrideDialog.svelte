<!-- @component Gives a tool another name, another description or fixed arguments. -->
<script lang="ts">
  import { untrack } from "svelte";
  import TaskDialog from "../app/TaskDialog.svelte";
  import { api } from "../app/api";
  import { app } from "../app/state.svelte";
  import Field from "../components/Field.svelte";
  import type { ToolInfo } from "../generated";
  import { NO_CHANGE, type ToolTexts, overrideChanges } from "./override";

  interface Props {
    tool: ToolInfo;
    /** As the server gives it. */
    original: { description: string; parameters: string[] };
    saved: ToolTexts;
    onclose: () => void;
  }
  const { tool, original, saved, onclose }: Props = $props();
  const before = untrack(() => saved);
  const typed = $state({ ...before, description: untrack(() => tool.description) });
  const isChanged = Object.values(before).some(Boolean);
  const { parameters } = $derived(original);

  function save(after: ToolTexts) {
    const changes = overrideChanges(before, after, { ...original, name: tool.tool });
    return app.after(api.saveTool({ server: tool.server, tool: tool.tool, ...changes }));
  }
</script>

<TaskDialog
  title="Change {tool.tool}"
  action="Save"
  wide
  task={() => save(typed)}
  other={isChanged ? { action: "Restore the original", task: () => save(NO_CHANGE) } : undefined}
  {onclose}
>
  <Field label="Name" hint="What the model calls it. Rules hold by either name.">
    <input class="mono" spellcheck="false" placeholder={tool.tool} bind:value={typed.name} />
  </Field>
  <Field label="Description" hint="What the model reads and searches.">
    <textarea rows="4" placeholder={original.description} bind:value={typed.description}></textarea>
  </Field>
  <Field
    label="Fixed arguments"
    hint="A JSON object, sent with every call. The model is not asked for these. {parameters.length >
    0
      ? `The tool takes ${parameters.join(', ')}.`
      : ''}"
  >
    <textarea
      class="mono"
      rows="4"
      spellcheck="false"
      placeholder={`{ ${JSON.stringify(parameters[0] ?? "name")}: … }`}
      bind:value={typed.arguments}></textarea>
  </Field>
</TaskDialog>
