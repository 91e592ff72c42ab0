<!-- @component An on/off switch. It shows `checked` only, so a change that fails never shows. -->
<script lang="ts">
  interface Props {
    label: string;
    checked: boolean;
    disabled?: boolean;
    onchange: (checked: boolean) => unknown;
  }
  const { label, checked, disabled = false, onchange }: Props = $props();
</script>

<button
  type="button"
  role="switch"
  aria-label={label}
  aria-checked={checked}
  {disabled}
  onclick={() => onchange(!checked)}
></button>

<style>
  button {
    display: block;
    flex: none;
    width: 32px;
    height: 18px;
    padding: 2px;
    border-radius: 9px;
    background: var(--border-strong);
    transition: background 120ms;
  }
  button::before {
    content: "";
    display: block;
    width: 14px;
    height: 14px;
    border-radius: 50%;
    background: var(--on-accent);
    box-shadow: 0 1px 2px rgb(0 0 0 / 25%);
    transition: translate 120ms;
  }
  [aria-checked="true"] {
    background: var(--accent);
  }
  [aria-checked="true"]::before {
    translate: 14px;
  }
</style>
