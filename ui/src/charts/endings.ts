/** How calls ended. Every call is in exactly one of the four counts. */
import type { CallFigures, StoppedCalls } from "../generated";

export interface Endings {
  succeeded: number;
  errors: number;
  refused: number;
  cancelled: number;
}

/** `which` says where `calls` were counted, such as in one period or for one server. */
export function endingsOf(
  { count, errors }: Pick<CallFigures, "count" | "errors">,
  stopped: StoppedCalls[],
  which: (row: StoppedCalls) => boolean = () => true,
): Endings {
  const rows = stopped.filter(which);
  const refused = rows.reduce((sum, row) => sum + row.refused, 0);
  const cancelled = rows.reduce((sum, row) => sum + row.cancelled, 0);
  return { succeeded: count - errors - refused - cancelled, errors, refused, cancelled };
}
