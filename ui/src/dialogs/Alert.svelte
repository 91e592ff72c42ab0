<!-- @component The layout of a small window that asks or tells one thing. Escape cancels. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import Logo from "../app/Logo.svelte";

  interface Props {
    title: string;
    oncancel: () => unknown;
    actions: Snippet;
    children: Snippet;
  }
  const { title, oncancel, actions, children }: Props = $props();
</script>

<svelte:window onkeydown={(event) => event.key === "Escape" && oncancel()} />

<div class="alert" role="alertdialog" aria-label={title}>
  <header class="inline">
    <Logo size={40} />
    <h2 class="grow">{title}</h2>
  </header>
  <div class="stack body">{@render children()}</div>
  <footer class="inline">{@render actions()}</footer>
</div>

<style>
  .alert {
    display: flex;
    flex-direction: column;
    gap: var(--space-3);
    height: 100%;
    padding: 20px;
    overflow-wrap: anywhere;
  }
  h2 {
    font-size: var(--text-lg);
  }
  .body {
    flex: 1;
    min-height: 0;
    overflow-y: auto;
  }
  footer {
    justify-content: flex-end;
  }
</style>
