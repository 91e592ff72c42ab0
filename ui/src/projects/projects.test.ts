import { expect, test } from "vitest";
import type { Problem, ProjectReview, ProjectState } from "../generated";
import { news } from "./projects";

const review = (state: ProjectState, ...problems: Partial<Problem>[]) =>
  ({ folder: "C:\\code\\shop", state, problems }) as ProjectReview;

test("a file is news while it waits or has an error, unless it is denied", () => {
  const error = { severity: "error", line: 3, backend: "db", message: "it is odd" } as const;
  expect(news(review("changed"))?.title).toBe("The .mcp-router.json of shop has changed");
  expect(news(review("allowed", error))?.text).toBe("Line 3, server db: It is odd.");
  expect(news(review("allowed", { ...error, severity: "warning" }))).toBeNull();
  expect(news(review("denied", error))).toBeNull();
});
