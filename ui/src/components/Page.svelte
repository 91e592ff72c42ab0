<!-- @component A screen of the main window: a heading that stays, over content that scrolls. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  interface Props {
    title: string;
    description?: string;
    /** The content takes the window's height, and scrolls by itself. */
    fill?: boolean;
    /** For a page that has the whole window. */
    wide?: boolean;
    leading?: Snippet;
    footer?: Snippet;
    actions?: Snippet;
    children: Snippet;
  }
  const { title, description, fill, wide, leading, footer, actions, children }: Props = $props();
  let scrolled = $state(false);
</script>

<header class={{ scrolled }}>
  <div class={["column heading", { wide }]}>
    {@render leading?.()}
    <div class="grow">
      <div class="inline">
        <h1 class="grow truncate" tabindex="-1">{title}</h1>
        {@render actions?.()}
      </div>
      {#if description}<p class="muted truncate" title={description}>{description}</p>{/if}
    </div>
  </div>
</header>
<div class="scroller" onscroll={(event) => (scrolled = event.currentTarget.scrollTop > 0)}>
  <div class={["column content", { fill, wide }]}>{@render children()}</div>
</div>
{#if footer}<footer>
    <div class={["column inline", { wide }]}>{@render footer()}</div>
  </footer>{/if}

<style>
  header {
    padding: 20px 0 var(--space-3);
    border-bottom: 1px solid transparent;
  }
  .scrolled {
    border-color: var(--border);
  }
  h1 {
    outline: none;
  }
  .scroller {
    flex: 1;
    min-height: 0;
    overflow-y: auto;
  }
  .column {
    max-width: 860px;
    margin: 0 auto;
    padding: 0 var(--space-5);
  }
  .wide {
    max-width: 1080px;
  }
  .heading {
    display: flex;
    align-items: center;
    gap: var(--space-3);
  }
  footer {
    padding: var(--space-3) 0;
    border-top: 1px solid var(--border);
  }
  footer .column {
    justify-content: flex-end;
  }
  .content {
    display: flex;
    flex-direction: column;
    gap: 20px;
    padding-block: var(--space-1) var(--space-5);
  }
  .fill {
    gap: var(--space-3);
    height: 100%;
  }
</style>
