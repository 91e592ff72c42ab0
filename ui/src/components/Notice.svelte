<!-- @component Something that the user should know, with the button that deals with it. -->
<script lang="ts">
  import CircleAlert from "@lucide/svelte/icons/circle-alert";
  import CircleCheck from "@lucide/svelte/icons/circle-check";
  import Info from "@lucide/svelte/icons/info";
  import TriangleAlert from "@lucide/svelte/icons/triangle-alert";
  import type { Snippet } from "svelte";
  import type { Tone } from "./tone";

  interface Props {
    tone?: Tone;
    title?: string;
    actions?: Snippet;
    children?: Snippet;
  }
  const { tone = "neutral", title, actions, children }: Props = $props();
  const icons = {
    neutral: Info,
    accent: Info,
    good: CircleCheck,
    warning: TriangleAlert,
    danger: CircleAlert,
  };
  const Icon = $derived(icons[tone]);
</script>

<div class="notice" data-tone={tone} role={tone === "danger" ? "alert" : "status"}>
  <span class="icon"><Icon size={16} /></span>
  <div class="grow selectable">
    {#if title}<p><strong>{title}</strong></p>{/if}
    {#if children}<div class={{ small: title }}>{@render children()}</div>{/if}
  </div>
  {#if actions}<div class="inline actions">{@render actions()}</div>{/if}
</div>

<style>
  .notice {
    display: flex;
    align-items: center;
    gap: 10px;
    padding: 10px var(--space-3);
    border-radius: var(--radius-lg);
    background: var(--tone-soft);
    overflow-wrap: anywhere;
  }
  .icon {
    display: flex;
    color: var(--tone);
  }
  .actions {
    flex: none;
  }
</style>
