<!-- @component A tile with a name's first letter, which makes rows easy to tell apart. -->
<script lang="ts">
  const { name, dim = false }: { name: string; dim?: boolean } = $props();
  const letter = $derived(/[\p{L}\p{N}]/u.exec(name)?.[0].toUpperCase());
</script>

<span class={{ dim }} aria-hidden="true">{letter}</span>

<style>
  span {
    display: grid;
    flex: none;
    place-items: center;
    width: 32px;
    height: 32px;
    border-radius: 8px;
    background: var(--accent-soft);
    color: var(--accent-text);
    font-size: 14px;
    font-weight: 600;
  }
  .dim {
    background: var(--fill);
    color: var(--text-faint);
  }
</style>
