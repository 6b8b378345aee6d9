// Styles that the first render does not need. They load with the first view or table.
import { css } from 'lit';

export const tableStyles = css`
  .scroll { overflow: auto }
  table { width: 100%; border-collapse: collapse }
  th, td { padding: 0.4em 0.9em 0.4em 0; text-align: left; border-bottom: 1px solid var(--border) }
  th { color: var(--muted); font-size: 0.92em; font-weight: 600 }
`;

export const viewStyles = css`${tableStyles}
  .bars .plot { flex-basis: 20em }
  .short .plot { flex-basis: 9em }
  .tall .plot { flex-basis: 26em }
  .stack.spacious { gap: 1.6em }
  .narrow { width: 7.5em }
  .comparison { min-width: 44em }
  .comparison :is(th, td) { padding-block: 0.2em }
  .comparison :is(tbody th, .resident) { white-space: nowrap }
  .comparison th p { font-weight: normal; white-space: normal }
  .derivations :is(th, td):last-child { padding-right: 0; text-align: right }
  .comparison input { height: 2em }
  .limits { grid-template-columns: repeat(auto-fill, minmax(min(13.5em, 45%), 1fr)) }
  .limits input:not(:placeholder-shown, [aria-invalid=true]) { border-color: var(--warning); font-weight: 600 }
  .properties th { width: 10.5em }
  .limits.lists { grid-template-columns: repeat(auto-fill, minmax(min(28em, 100%), 1fr)) }
  .limits ::placeholder { opacity: 0.75 }
  .chart-table { max-height: 16em }
  .columns { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(24em, 100%), 1fr)); gap: 1.6em 3em; align-items: start }
  .stack { display: grid; grid-template-columns: minmax(0, 1fr); gap: 0.9em; align-content: start }
`;
