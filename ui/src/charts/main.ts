/** Starts the Activity window. */
import "./language";
import "../theme/index.css";
import "uplot/dist/uPlot.min.css";
import "./charts.css";
import { mount } from "svelte";
import ActivityWindow from "./ActivityWindow.svelte";

// The charts read their font and colours from the style sheets, which may load after this script.
addEventListener("load", () => mount(ActivityWindow, { target: document.body }));
