<!-- @component One line of a group: what it is on the left, its control on the right. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  interface Props {
    title: string;
    description?: string;
    /** Why the user's last change was not saved. */
    refusal?: string;
    leading?: Snippet;
    children?: Snippet;
  }
  const { title, description, refusal, leading, children }: Props = $props();
</script>

<div class="row" role="group" aria-label={title}>
  {@render leading?.()}
  <div class="grow">
    <p class="title">{title}</p>
    {#if description}<p class="muted small">{description}</p>{/if}
    {#if refusal}<p class="refusal small" role="alert">{refusal}</p>{/if}
  </div>
  {#if children}<div class="inline control">{@render children()}</div>{/if}
</div>

<style>
  .row {
    display: flex;
    align-items: center;
    gap: var(--space-3);
    min-height: 48px;
    padding: 10px var(--space-4);
    overflow-wrap: anywhere;
  }
  .title {
    font-weight: 500;
  }
  .refusal {
    color: var(--danger);
  }
  .control {
    flex: none;
    margin-left: var(--space-3);
  }
</style>
