<!-- @component A push button. It shows a spinner, and ignores clicks, while its handler runs. -->
<script lang="ts">
  import type { LucideIcon } from "@lucide/svelte";
  import type { HTMLButtonAttributes } from "svelte/elements";
  import Spinner from "./Spinner.svelte";

  interface Props extends Omit<HTMLButtonAttributes, "onclick"> {
    variant?: "default" | "primary" | "danger" | "quiet";
    icon?: LucideIcon;
    busy?: boolean;
    onclick?: () => unknown;
  }
  const { variant = "default", icon: Icon, busy, onclick, children, ...rest }: Props = $props();

  let running = $state(false);
  const waiting = $derived(busy === true || running);

  async function click(event: MouseEvent) {
    if (waiting) {
      event.preventDefault();
      return;
    }
    running = true;
    try {
      await onclick?.();
    } finally {
      running = false;
    }
  }
</script>

<button
  type="button"
  title={rest["aria-label"]}
  {...rest}
  class={[variant, { square: !children }]}
  aria-busy={waiting}
  onclick={click}
>
  <span class="content">
    {#if Icon}<Icon size={14} />{/if}{@render children?.()}
  </span>
  {#if waiting}<span class="wait"><Spinner /></span>{/if}
</button>

<style>
  button {
    position: relative;
    flex: none;
    height: var(--control-height);
    padding: 0 var(--space-3);
    border: 1px solid var(--border-strong);
    border-radius: var(--radius-sm);
    background: var(--control);
    box-shadow: var(--shadow-control);
    color: var(--text);
    font-weight: 500;
    white-space: nowrap;
  }
  .content,
  .wait {
    display: flex;
    align-items: center;
    justify-content: center;
    gap: 6px;
  }
  .wait {
    position: absolute;
    inset: 0;
    animation: appear 0s 150ms backwards;
  }
  [aria-busy="true"] .content {
    opacity: 0;
    transition: opacity 0s 150ms;
  }
  .square {
    width: var(--control-height);
    padding: 0;
  }
  .primary {
    border-color: transparent;
    background: var(--accent);
    color: var(--on-accent);
  }
  .danger {
    color: var(--danger);
  }
  .quiet {
    border-color: transparent;
    background: none;
    box-shadow: none;
    color: var(--text-muted);
  }
  button:enabled:hover {
    background-image: linear-gradient(var(--fill), var(--fill));
  }
  button:enabled:active {
    background-image: linear-gradient(var(--fill-strong), var(--fill-strong));
  }
  @keyframes appear {
    from {
      opacity: 0;
    }
  }
</style>
