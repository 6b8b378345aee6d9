import { css } from 'lit';

export const ROW_HEIGHT = 38;

const panelStyles = css`
  :host { font-variant-numeric: tabular-nums; --success: color-mix(in srgb, #12a579 60%, currentColor) }
  h2, dl, dd { margin: 0 }
  code { font: 0.92em ui-monospace, Menlo, Consolas, monospace }
  .stack { display: grid; grid-template-columns: minmax(0, 1fr); gap: 0.9em }
  .row, .heading, .title { display: flex; flex-wrap: wrap; gap: 0.4em 0.6em; align-items: center }
  .row button { padding: 0.4em 0.9em }
  .heading > :first-child { flex: auto }
  .title { column-gap: 1em; align-items: baseline; min-width: 0; overflow-wrap: anywhere }
  .title h2 { font-size: 1.25em }

  .drop { gap: 1.4em; padding: clamp(1em, 3vw, 2.4em); border: 1.5px dashed var(--border); border-radius: 10px }
  .drop h2 { font-size: 1.5em; line-height: 1.25 }
  .kinds { display: grid; grid-template-columns: minmax(0, 1fr); gap: 0.7em }
  .kinds div { display: flex; flex-wrap: wrap }
  .kinds dt { width: 8em; font-weight: 600 }
  .kinds dd { flex: 1 1 20em; color: var(--muted) }
  .kinds code { display: inline-block }
  textarea { width: 100%; height: 8em; padding: 0.6em; font: 0.86em ui-monospace, monospace; color: inherit; background: var(--tint); border: 1px solid var(--border); border-radius: var(--radius); white-space: pre }
  progress { flex: 0 1 20em; accent-color: var(--accent) }

  .inputs { display: flex; flex-wrap: wrap; gap: 0.8em }
  .inputs > * { flex: 1 1 11em; min-width: min-content }
  .inputs > :first-child { flex: 4 1 20em }
  label { white-space: nowrap }
  .messages { max-height: 9em; padding: 0.5em 1em; border-left: 3px solid #e8860c; background: var(--tint); list-style: none; overflow: auto; overflow-wrap: anywhere; white-space: pre-wrap }
  .messages li + li { margin-top: 0.3em }
  .messages:is(.good, .bad) li:first-child { font-weight: 600 }
  .messages.bad { border-color: var(--error) }
  .messages.good { border-color: var(--success) }
  .heading:has(.tabs) { border-bottom: 1px solid var(--border) }
  .tabs { display: flex; flex-wrap: wrap; gap: 0 1.5em }
  .tabs button { padding: 0.55em 0; border: 0; border-radius: 0; background: none }
  .tabs [aria-current=true] { color: var(--accent); box-shadow: 0 2px var(--accent) }
  [role=status] { font-weight: 600 }
  .notes p { display: inline; margin-right: 0.3em }

  dialog { width: min(46em, 100vw - 2em); padding: 1.4em; border: 1px solid var(--border); border-radius: 10px; color: inherit; background: var(--surface); overflow-wrap: anywhere }
  dialog::backdrop { background: #0006 }
  dialog h2 { font-size: 1.1em }
  dialog h2 code { font-weight: 600 }
  dialog dl { display: grid; grid-template-columns: max-content minmax(0, 1fr); gap: 0.2em 1.4em; align-items: baseline }
  dialog form { justify-content: end }
`;

const gridStyles = css`
  gpu-occupancy-grid { display: block }
  table { position: sticky; top: 0; border-collapse: separate; border-spacing: 0; font-size: 13px; line-height: 16px; white-space: nowrap }
  th, td { position: relative; height: ${ROW_HEIGHT}px; padding: 0 0.55em }
  th { font-size: inherit }
  caption { caption-side: bottom; padding-top: 6px; text-align: left }
  tfoot { visibility: collapse; line-height: 0 }
  tfoot td { height: 0; border: 0 }
  .elastic { width: 16%; min-width: 9.5em; white-space: normal }
  .is-gain.elastic { width: 34%; min-width: 13em }
  .is-name.elastic { width: 40%; min-width: min(17em, 44vw); padding-left: 0 }
  .elastic span { display: -webkit-box; -webkit-box-orient: vertical; -webkit-line-clamp: 2; overflow: hidden; overflow-wrap: anywhere }
  .is-name span { word-break: break-all }
  th .link { padding: 0.35em 0; color: inherit; font-size: 0.92em; font-weight: inherit }
  [aria-sort] .link::after { content: '↑' / ''; position: absolute; left: 100% }
  [aria-sort=descending] .link::after { content: '↓' / '' }
  tbody tr { cursor: pointer }
  tbody tr:hover td { background-image: linear-gradient(var(--tint) 0 0) }
  .open { display: block; width: 100%; min-height: 24px; padding: 0; outline-offset: -1px }
  .numeric { text-align: right }
  td.is-occupancy { font-weight: 600 }
  .bar { position: absolute; inset: auto 0.55em 4px; height: 4px; border-radius: 2px; background: var(--border); overflow: hidden }
  .bar i { display: block; height: 100%; background: var(--accent) }
  .is-share .bar i { background: color-mix(in srgb, #e8860c 80%, currentColor) }
  td.is-share { min-width: 5em }
  td.bad { color: var(--error) }
  td.good { color: var(--success) }
  .more { position: sticky; right: 0; padding: 0; background: var(--page-background); text-align: center }
  .more .link { padding: 0.7em; font-size: 0.75em; outline-offset: -2px }
`;

export const styles = [panelStyles, gridStyles];
