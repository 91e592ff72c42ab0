<!-- @component Shows how the file and the user's unsaved text differ, and lets one of them stay. -->
<script lang="ts">
  import TaskDialog from "../app/TaskDialog.svelte";
  import Button from "../components/Button.svelte";
  import { draft } from "./draft.svelte";

  const { onclose }: { onclose: () => void } = $props();

  function linesOnlyIn(text: string, other: string): string {
    const shared = new Set(other.split("\n"));
    const numbered = text
      .split("\n")
      .flatMap((line, index) => (shared.has(line) ? [] : `${index + 1}  ${line}`));
    return numbered.join("\n") || "None";
  }

  function keepTheFile() {
    draft.discard();
    onclose();
  }
</script>

<TaskDialog
  title="Which version should stay?"
  action="Keep mine"
  wide
  task={() => draft.save({ overwrite: true })}
  {onclose}
>
  <h3>Lines that only the file has</h3>
  <pre>{linesOnlyIn(draft.savedText, draft.text)}</pre>
  <h3>Lines that only you have</h3>
  <pre>{linesOnlyIn(draft.text, draft.savedText)}</pre>
  {#snippet aside()}<Button onclick={keepTheFile}>Keep the file’s</Button>{/snippet}
</TaskDialog>
