/** The page's copy of the recorded calls. It asks only for what it does not have yet. */
import { api } from "../app/api";
import { coalesced } from "../app/coalesced";
import type { RecentCall } from "../generated";

export class CallLog {
  /** Newest first. */
  calls = $state.raw<RecentCall[]>([]);

  readonly refresh = coalesced(async () => {
    const running = this.calls.filter(({ state }) => state === "running").map(({ id }) => id);
    const { oldest, calls } = await api.recentCalls(this.calls[0]?.id ?? 0, running);
    const isKept = ({ id }: RecentCall) =>
      id >= (oldest ?? Infinity) && !calls.some((fresh) => fresh.id === id);
    this.calls = [...this.calls.filter(isKept), ...calls].sort((a, b) => b.id - a.id);
  });
}
