<!-- @component Asks before the window closes on unsaved changes to router.json. -->
<script lang="ts">
  import { TauriEvent } from "@tauri-apps/api/event";
  import { getCurrentWindow } from "@tauri-apps/api/window";
  import TaskDialog from "../app/TaskDialog.svelte";
  import Button from "../components/Button.svelte";
  import { draft } from "./draft.svelte";

  const unsaved = $derived(draft.unsaved);
  let asking = $state(false);

  // Tauri keeps a window open for as long as a page listens to this event.
  $effect(() => {
    if (!unsaved) return;
    const listening = getCurrentWindow().listen(TauriEvent.WINDOW_CLOSE_REQUESTED, () => {
      asking = true;
    });
    return () => void listening.then((stop) => stop());
  });

  const close = () => getCurrentWindow().destroy();
</script>

{#if asking}
  <TaskDialog
    title="Save your changes to router.json?"
    action="Save"
    task={() => draft.save().then(close)}
    onclose={() => (asking = false)}
  >
    <p>They are lost if you close the window without saving.</p>
    {#snippet aside()}<Button variant="danger" onclick={close}>Don’t save</Button>{/snippet}
  </TaskDialog>
{/if}
