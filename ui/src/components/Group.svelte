<!-- @component A titled card. Its children are rows with lines between them, unless `padded`. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  interface Props {
    title?: string;
    description?: string;
    padded?: boolean;
    actions?: Snippet;
    children: Snippet;
  }
  const { title, description, padded = false, actions, children }: Props = $props();
</script>

<section aria-label={title}>
  {#if title}
    <header>
      <div class="grow">
        <h2>{title}</h2>
        {#if description}<p class="muted small">{description}</p>{/if}
      </div>
      {@render actions?.()}
    </header>
  {/if}
  <div class={["card", padded ? "padded stack" : "rows"]}>{@render children()}</div>
</section>

<style>
  section {
    min-width: 0;
  }
  header {
    display: flex;
    align-items: flex-end;
    gap: var(--space-2);
    margin: 0 0 var(--space-2) 2px;
  }
  .card {
    border: 1px solid var(--border);
    border-radius: var(--radius-lg);
    background: var(--surface);
  }
  .padded {
    padding: var(--space-4);
  }
  .rows > :global(* + *) {
    border-top: 1px solid var(--border);
  }
</style>
