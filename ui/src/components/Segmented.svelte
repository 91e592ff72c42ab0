<!-- @component A choice among a few options, side by side. The arrow keys move through them. -->
<script lang="ts" generics="T">
  interface Props {
    label: string;
    options: readonly { value: T; label: string }[];
    value: T;
    /** With this, it shows `value` only, so a change that fails never shows. Without, bind it. */
    onchange?: (value: T) => unknown;
  }
  let { label, options, value = $bindable(), onchange }: Props = $props();
  const name = $props.id();
  let group: HTMLElement;

  function choose(chosen: T) {
    if (onchange) onchange(chosen);
    else value = chosen;
    group.querySelectorAll("input").forEach((radio, index) => {
      radio.checked = options[index]?.value === value;
    });
  }
</script>

<div role="radiogroup" aria-label={label} bind:this={group}>
  {#each options as option (option.label)}
    <label>
      <input
        type="radio"
        {name}
        checked={option.value === value}
        onchange={() => choose(option.value)}
      />
      {option.label}
    </label>
  {/each}
</div>

<style>
  div {
    display: flex;
    flex: none;
    width: fit-content;
    height: var(--control-height);
    padding: 2px;
    border-radius: calc(var(--radius-sm) + 1px);
    background: var(--fill-strong);
  }
  label {
    position: relative;
    display: flex;
    align-items: center;
    padding: 0 var(--space-3);
    border-radius: calc(var(--radius-sm) - 1px);
    color: var(--text-muted);
    font-weight: 500;
    white-space: nowrap;
  }
  label:has(:checked) {
    background: var(--raised);
    box-shadow: 0 1px 2px rgb(0 0 0 / 12%);
    color: var(--text);
  }
  label:has(:focus-visible) {
    outline: 2px solid var(--accent);
  }
  input {
    position: absolute;
    opacity: 0;
    pointer-events: none;
  }
</style>
