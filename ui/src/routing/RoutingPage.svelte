<!-- @component How tools are chosen for a request. -->
<script lang="ts">
  import { navigation } from "../app/navigation.svelte";
  import { app } from "../app/state.svelte";
  import { count } from "../app/words";
  import Button from "../components/Button.svelte";
  import Group from "../components/Group.svelte";
  import NumberRow from "../components/NumberRow.svelte";
  import Page from "../components/Page.svelte";
  import Row from "../components/Row.svelte";
  import Segmented from "../components/Segmented.svelte";
  import SwitchRow from "../components/SwitchRow.svelte";
  import { servers } from "../servers/servers";
  import EncoderRow from "./EncoderRow.svelte";
  import LearningGroup from "./LearningGroup.svelte";
  import ReachGroup from "./ReachGroup.svelte";
  import RouterModelDialog from "./RouterModelDialog.svelte";

  const { config } = $derived(app);
  const known = $derived(servers().filter((it) => it.enabled && it.toolCount !== null));
  const tools = $derived(known.reduce((sum, server) => sum + (server.toolCount ?? 0), 0));
  const effect = $derived.by(() => {
    const have = `You have ${count(known.length, "server")}`;
    return known.length > config.routingThreshold
      ? `${have}, more than ${config.routingThreshold}, so the ones that fit a request are picked first.`
      : `${have}, so none is picked out. Picking starts at ${count(config.routingThreshold + 1, "server")}.`;
  });
  const hasModel = $derived((config.routerModel ?? config.switchedOff.routerModel) !== null);
  let choosingModel = $state(false);
</script>

<Page title="Routing" description="Which tools the model gets to see.">
  {#snippet actions()}
    <Button onclick={() => navigation.go("playground")}>Try a request</Button>
  {/snippet}

  <Group>
    <SwitchRow
      title="Smart routing"
      description={config.smartRouting
        ? `A routed host sees at most ${config.maxTools} tools: those that fit the request. The model can search for the rest.`
        : `Off: hosts see every tool that is switched on, of ${count(tools, "tool")} in all.`}
      checked={config.smartRouting}
      onchange={(on) => app.set("smartRouting", on)}
    />
  </Group>

  {#if config.smartRouting}
    <ReachGroup />

    <Group title="Picking servers">
      <NumberRow
        title="Routing threshold"
        description={effect}
        value={config.routingThreshold}
        min={0}
        onchange={(value) => app.set("routingThreshold", value)}
      />
      <SwitchRow
        title="Let a model pick the servers"
        description={config.routerModel
          ? `${config.routerModel.model} picks them. If it is slow or fails, the built-in choice is used.`
          : "Sends each query, with a summary of your servers, to a chat model of your choice."}
        checked={config.routerModel !== null}
        onchange={(on) =>
          hasModel ? app.switchFeature("routerModel", on) : (choosingModel = true)}
      >
        {#if hasModel}<Button onclick={() => (choosingModel = true)}>Edit…</Button>{/if}
      </SwitchRow>
    </Group>

    <Group title="The list of tools">
      <NumberRow
        title="Most tools to show"
        description="The router’s own three, for finding and calling the others, count too."
        value={config.maxTools}
        min={3}
        onchange={(value) => app.set("maxTools", value)}
      />
      <NumberRow
        title="Fewest tools for each intent"
        description="So that “deploy it and file an issue” gets tools for both."
        value={config.minPerIntent}
        min={0}
        onchange={(value) => app.set("minPerIntent", value)}
      />
      <Row
        title="Between requests"
        description={config.toolList === "dynamic"
          ? "The list follows the latest request."
          : "The list stays as it is, which spares the model’s prompt cache."}
      >
        <Segmented
          label="Between requests"
          options={[
            { value: "dynamic", label: "Dynamic" },
            { value: "stable", label: "Stable" },
          ]}
          value={config.toolList}
          onchange={(value) => app.set("toolList", value)}
        />
      </Row>
    </Group>

    <Group title="Matching by meaning">
      <EncoderRow />
      {#if config.semanticThreshold > 0}
        <NumberRow
          title="Use it below this confidence"
          description="How sure the keywords must be to decide alone, from 0 to 1. At 0 it is off."
          value={config.semanticThreshold}
          min={0}
          max={1}
          step={0.05}
          onchange={(value) => app.set("semanticThreshold", value)}
        />
      {/if}
    </Group>

    <LearningGroup />
  {/if}
</Page>

{#if choosingModel}<RouterModelDialog onclose={() => (choosingModel = false)} />{/if}
