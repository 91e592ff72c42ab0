<!-- @component Shows that something is under way. -->
<script lang="ts">
  const { label = "Working" }: { label?: string } = $props();
</script>

<span role="progressbar" aria-label={label}></span>

<style>
  span {
    display: inline-block;
    flex: none;
    width: 12px;
    height: 12px;
    border: 1.5px solid currentColor;
    border-right-color: transparent;
    border-radius: 50%;
    opacity: 0.7;
    animation: turn 0.9s steps(12) infinite;
  }
  @keyframes turn {
    to {
      rotate: 1turn;
    }
  }
</style>
