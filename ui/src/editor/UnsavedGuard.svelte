<!-- @component Asks before the window closes, or the app quits, on unsaved changes to router.json. -->
<script lang="ts">
  import { TauriEvent } from "@tauri-apps/api/event";
  import { getCurrentWindow } from "@tauri-apps/api/window";
  import TaskDialog from "../app/TaskDialog.svelte";
  import { api } from "../app/api";
  import Button from "../components/Button.svelte";
  import ConflictDialog from "./ConflictDialog.svelte";
  import { draft } from "./draft.svelte";

  const unsaved = $derived(draft.unsaved);
  let leaving = $state<"close the window" | "quit">();

  $effect(() => {
    void api.setUnsaved(unsaved);
    if (!unsaved) return;
    const main = getCurrentWindow();
    const listeners = [
      // Tauri keeps a window open for as long as a page listens to this event.
      main.listen(TauriEvent.WINDOW_CLOSE_REQUESTED, () => (leaving = "close the window")),
      main.listen("quit-requested", () => (leaving = "quit")),
    ];
    return () => listeners.forEach((listening) => void listening.then((stop) => stop()));
  });

  async function leave() {
    if (leaving !== "quit") return getCurrentWindow().destroy();
    await api.setUnsaved(false);
    await api.quit();
  }

  async function saveAndLeave() {
    await draft.save();
    if (!draft.unsaved) await leave();
  }
</script>

{#if draft.conflicts}<ConflictDialog conflicts={draft.conflicts} />{/if}

{#if leaving}
  <TaskDialog
    title="Save your changes to router.json?"
    action="Save"
    task={saveAndLeave}
    onclose={() => (leaving = undefined)}
  >
    <p>They are lost if you {leaving} without saving.</p>
    {#snippet aside()}<Button variant="danger" onclick={leave}>Don’t save</Button>{/snippet}
  </TaskDialog>
{/if}
