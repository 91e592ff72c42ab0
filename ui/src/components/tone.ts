/** What a colour says about the thing that wears it. */
export type Tone = "neutral" | "accent" | "good" | "warning" | "danger";
