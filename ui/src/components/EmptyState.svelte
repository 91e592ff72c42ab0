<!-- @component Fills a place that has nothing to show yet, and says what to do next. -->
<script lang="ts">
  import type { LucideIcon } from "@lucide/svelte";
  import type { Snippet } from "svelte";

  interface Props {
    icon: LucideIcon;
    title: string;
    description: string;
    children?: Snippet;
  }
  const { icon: Icon, title, description, children }: Props = $props();
</script>

<div class="empty">
  <span class="icon"><Icon size={22} strokeWidth={1.75} /></span>
  <h2>{title}</h2>
  <p class="muted">{description}</p>
  {#if children}<div class="inline actions">{@render children()}</div>{/if}
</div>

<style>
  .empty {
    display: flex;
    flex-direction: column;
    align-items: center;
    gap: var(--space-1);
    padding: var(--space-6) var(--space-5);
    text-align: center;
  }
  .icon {
    display: flex;
    margin-bottom: var(--space-2);
    padding: var(--space-3);
    border-radius: 14px;
    background: var(--accent-soft);
    color: var(--accent-text);
  }
  h2 {
    font-size: var(--text-lg);
  }
  p {
    max-width: 380px;
    overflow-wrap: anywhere;
  }
  .actions {
    margin-top: var(--space-3);
  }
</style>
