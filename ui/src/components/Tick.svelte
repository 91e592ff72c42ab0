<!-- @component A tick box with its words. It shows `checked` only, so a failed change never shows. -->
<script lang="ts">
  interface Props {
    label: string;
    description?: string;
    checked: boolean;
    disabled?: boolean;
    onchange: (checked: boolean) => unknown;
  }
  const { label, description, checked, disabled = false, onchange }: Props = $props();

  function change(box: HTMLInputElement) {
    box.checked = checked;
    onchange(!checked);
  }
</script>

<label>
  <input type="checkbox" {checked} {disabled} onchange={(event) => change(event.currentTarget)} />
  <span class="grow">
    <span class={["line", { muted: disabled }]}>{label}</span>
    {#if description}<span class="line muted small">{description}</span>{/if}
  </span>
</label>

<style>
  label {
    display: flex;
    gap: var(--space-2);
    min-width: 0;
    overflow-wrap: anywhere;
  }
  input {
    margin-top: 1px;
  }
  .line {
    display: block;
  }
</style>
