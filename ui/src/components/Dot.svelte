<!-- @component A state as a coloured dot. Words beside it always say the same. -->
<script lang="ts">
  import type { Tone } from "./tone";

  const { tone, pulse = false }: { tone: Tone; pulse?: boolean } = $props();
</script>

<span data-tone={tone} class={{ pulse }}></span>

<style>
  span {
    flex: none;
    width: 7px;
    height: 7px;
    border-radius: 50%;
    background: var(--tone);
  }
  [data-tone="neutral"] {
    background: none;
    box-shadow: inset 0 0 0 1.5px var(--text-faint);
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
