<!-- @component Shows what the user and the file both changed, and lets one side win there. -->
<script lang="ts">
  import TaskDialog from "../app/TaskDialog.svelte";
  import type { Merged } from "../generated";
  import { draft } from "./draft.svelte";

  const { conflicts }: { conflicts: Merged["conflicts"] } = $props();
</script>

{#snippet side(whose: string, value: string | null)}
  <div>
    <dt class="muted small">{whose}</dt>
    <dd><pre class={{ muted: value === null }}>{value ?? "Removed"}</pre></dd>
  </div>
{/snippet}

<!-- It stays open after a choice if the file has changed again, and has other conflicts. -->
<TaskDialog
  title="Which change should stay?"
  action="Keep mine"
  wide
  task={() => draft.save("mine")}
  other={{ action: "Keep the file’s", task: () => draft.save("theirs") }}
  ondone={() => undefined}
  onclose={() => draft.dropQuestion()}
>
  <p>You and the file both changed what follows. All other changes are kept, from both sides.</p>
  {#each conflicts as { place, mine, theirs }, index (index)}
    <section aria-label={place}>
      <h3>{place}</h3>
      <dl>{@render side("Yours", mine)}{@render side("The file’s", theirs)}</dl>
    </section>
  {/each}
</TaskDialog>

<style>
  dl {
    display: grid;
    grid-template-columns: repeat(2, minmax(0, 1fr));
    gap: var(--space-3);
  }
</style>
