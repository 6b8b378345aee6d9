// Every color is mixed from the host's text color, so the controls follow any theme or toggle.
import { css } from 'lit';

/** Text and controls, shared with the page's kernel table. */
export const controlStyles = css`
  :host {
    display: block;
    --border: var(--occupancy-border-color, color-mix(in srgb, currentColor 16%, transparent));
    /* Chromium does not recompute a color-mix() in a color declaration when the theme changes. */
    --muted: color-mix(in srgb, currentColor 78%, transparent);
    --tint: color-mix(in srgb, currentColor 5%, transparent);
    --accent: var(--occupancy-accent-color, color-mix(in srgb, #2b7fff 62%, currentColor));
    --error: color-mix(in srgb, #ef4444 66%, currentColor);
    --warning: color-mix(in srgb, #d97706 58%, currentColor);
    --surface: var(--occupancy-background, oklch(from currentColor clamp(0.26, (0.65 - l) * 99, 1) min(c, 0.015) h));
    --radius: var(--occupancy-radius, 6px);
  }
  :host([hidden]) { display: none }
  * { box-sizing: border-box }
  p, ul { margin: 0; padding: 0 }
  b { font-weight: 600 }
  :focus-visible { outline: 2px solid var(--accent); outline-offset: 1px }
  .muted, label, summary { color: var(--muted) }
  [tabindex='-1']:focus-visible { outline-offset: 4px; border-radius: var(--radius) }
  .muted, label, .error, .warning, .caption { font-size: 0.92em }
  .warning { color: var(--warning) }
  .error { color: var(--error); overflow-wrap: anywhere }
  label { display: block; margin-bottom: 3px }
  input, select, button {
    font: inherit;
    color: inherit;
    background: var(--tint);
    border: 1px solid var(--border);
    border-radius: var(--radius);
  }
  input, select { width: 100%; height: 2.3em; padding: 0 0.6em; background: var(--surface); border-color: color-mix(in srgb, currentColor 28%, transparent) }
  .entry { position: relative }
  .unit { position: absolute; inset: 0 0.7em 0 auto; align-content: center; color: var(--muted); font-size: 0.86em; pointer-events: none }
  ::placeholder { color: inherit; opacity: 0.6 }
  [aria-invalid=true] { border-color: var(--error); box-shadow: inset 3px 0 var(--error) }
  button, summary { cursor: pointer }
  button { position: relative; padding: 0.2em 0.65em; text-align: left }
  :disabled { cursor: default }
  button:hover { border-color: var(--accent) }
  a, .link, .apply { color: var(--accent) }
  .link { border: 0; background: none; padding: 0.25em 0.3em }
  .link:hover, [aria-pressed=true] { text-decoration: underline }
  [data-done]::after {
    content: attr(data-done);
    position: absolute;
    inset: 0;
    display: grid;
    place-content: center;
    background: var(--surface);
    border-radius: inherit;
  }
  gpu-occupancy-picker { position: relative }
`;
