<!-- @component A modal sheet, open for as long as it is mounted. Escape closes it, Enter submits. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  interface Props {
    title: string;
    wide?: boolean;
    onclose: () => void;
    onsubmit?: () => unknown;
    actions: Snippet;
    children: Snippet;
  }
  const { title, wide = false, onclose, onsubmit, actions, children }: Props = $props();

  function open(dialog: HTMLDialogElement) {
    const opener = document.activeElement;
    dialog.showModal();
    // With no field to take the focus, Enter should find the harmless button.
    if (document.activeElement?.closest("footer")) {
      dialog.querySelector<HTMLElement>("footer > button")?.focus();
    }
    return () => {
      if (opener instanceof HTMLElement) opener.focus();
    };
  }
</script>

<dialog
  class={{ wide }}
  aria-label={title}
  {@attach open}
  oncancel={(event) => {
    event.preventDefault();
    onclose();
  }}
>
  <form
    onsubmit={(event) => {
      event.preventDefault();
      onsubmit?.();
    }}
  >
    <h2>{title}</h2>
    <div class="body"><div class="stack">{@render children()}</div></div>
    <footer class="inline">{@render actions()}</footer>
  </form>
</dialog>

<style>
  dialog {
    --top: clamp(16px, 25vh - 120px, 96px);
    width: 440px;
    max-width: calc(100vw - var(--space-6));
    max-height: none;
    /* Hung from the top, so that it stays put when its content grows. */
    margin-top: var(--top);
    padding: 0;
    border: 1px solid var(--border-strong);
    border-radius: 12px;
    background: var(--window);
    box-shadow: var(--shadow-overlay);
    color: inherit;
    overflow-wrap: anywhere;
  }
  .wide {
    width: 620px;
  }
  dialog::backdrop {
    background: rgb(0 0 0 / 35%);
  }
  form {
    display: flex;
    flex-direction: column;
    max-height: calc(100vh - var(--top) - var(--space-4));
  }
  h2 {
    padding: 20px 20px var(--space-2);
    font-size: var(--text-lg);
  }
  .body {
    padding: var(--space-1) 20px 20px;
    overflow-y: auto;
  }
  footer {
    justify-content: flex-end;
    padding: var(--space-3) 20px;
    border-top: 1px solid var(--border);
  }
</style>
