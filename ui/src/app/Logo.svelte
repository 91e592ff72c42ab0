<!-- @component The app's icon. -->
<script lang="ts">
  import icon from "../../../icons/app.svg";

  const { size }: { size: number } = $props();
</script>

<img src={icon} alt="" width={size} height={size} draggable="false" />
