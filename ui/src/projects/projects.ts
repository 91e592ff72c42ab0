/** The projects that hosts have open, as the window tells of them. */
import { app } from "../app/state.svelte";
import { sentence } from "../app/words";
import type { Tone } from "../components/tone";
import type { OpenProject, Problem, ProjectReview, ReviewedServer } from "../generated";
import { type Server, serverOf } from "../servers/servers";

export const PROJECT_FILE = ".mcp-router.json";

export interface ProjectServer extends Server {
  written: ReviewedServer;
  folder: string;
}

export function projectName(folder: string): string {
  return folder.split(/[\\/]/).filter(Boolean).at(-1) ?? folder;
}

/** Those that are in force. */
export function serversOf({ review, servers }: OpenProject): ProjectServer[] {
  return review.servers.flatMap((written) => {
    const status = servers.find(({ name }) => name === written.fullName);
    return status
      ? { ...serverOf(status), label: written.name, written, folder: review.folder }
      : [];
  });
}

export function projectServers(): ProjectServer[] {
  return app.snapshot.projects.flatMap(serversOf);
}

export function describeProblem({ line, backend, message }: Problem): string {
  return `Line ${line}${backend === null ? "" : `, server ${backend}`}: ${sentence(message)}`;
}

/** What the user has to see to, if anything. */
export function news(review: ProjectReview): { tone: Tone; title: string; text: string } | null {
  const file = `The ${PROJECT_FILE} of ${projectName(review.folder)}`;
  const error = review.problems.find(({ severity }) => severity === "error");
  const untilAllowed = "Nothing in it starts or applies until you allow it";
  if (review.state === "waiting")
    return { tone: "warning", title: `${file} waits for you`, text: `${untilAllowed}.` };
  if (review.state === "changed")
    return { tone: "warning", title: `${file} has changed`, text: `${untilAllowed} again.` };
  if (review.state === "denied" || !error) return null;
  return { tone: "danger", title: `${file} has an error`, text: describeProblem(error) };
}

export function projectTroubles(): number {
  const files = app.snapshot.projects.filter(({ review }) => news(review));
  return files.length + projectServers().filter((server) => server.needsAttention).length;
}
