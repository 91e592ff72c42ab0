<!-- @component A state as a coloured dot. Words beside it always say the same. -->
<script lang="ts">
  import type { Tone } from "./tone";

  const { tone, pulse = false }: { tone: Tone; pulse?: boolean } = $props();
</script>

<span data-tone={tone} class={{ pulse }}></span>

<style>
  span {
    flex: none;
    width: 8px;
    height: 8px;
    border-radius: 50%;
    background: var(--tone);
  }
  [data-tone="neutral"] {
    background: none;
    border: 1px solid var(--text-faint);
  }
  .pulse {
    animation: pulse 0.8s steps(4) infinite alternate;
  }
  @keyframes pulse {
    to {
      opacity: 0.25;
    }
  }
</style>
