<!-- @component A filter field. Ctrl+F or ⌘F reaches it, and Escape empties it. -->
<script lang="ts">
  import SearchIcon from "@lucide/svelte/icons/search";

  let { label, value = $bindable() }: { label: string; value: string } = $props();
  let field: HTMLInputElement;

  function shortcut(event: KeyboardEvent) {
    if ((event.ctrlKey || event.metaKey) && event.key === "f") {
      event.preventDefault();
      field.focus();
      field.select();
    } else if (event.key === "Escape" && event.target === field) {
      value = "";
    }
  }
</script>

<svelte:window onkeydown={shortcut} />
<label>
  <SearchIcon size={14} />
  <input aria-label={label} placeholder={label} bind:this={field} bind:value />
</label>

<style>
  label {
    position: relative;
    display: flex;
    align-items: center;
    width: 180px;
    min-width: 0;
  }
  label :global(svg) {
    position: absolute;
    left: var(--space-2);
    color: var(--text-faint);
  }
  input {
    width: 100%;
    padding-left: 28px;
  }
</style>
