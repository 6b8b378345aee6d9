// Reads the tables of an SQLite file of any size, with only a few of its pages in memory.
import { openConnection } from './sqlite-engine.js';

/** @import { Database as Connection, Sqlite3Static } from '@sqlite.org/sqlite-wasm' */
/** @import { Job } from '../job.js' */
/** @import { Source } from '../sources.js' */
/** @import { OpenFile } from './sqlite-engine.js' */

const ROWS_PER_BATCH = 8192;
/** After a corrupt page, this many row IDs are tried one by one, and then the stride grows. */
const MAX_ROWS_PER_PAGE = 256;

/** @param {string} name */
const quoteIdentifier = (name) => `"${name.replaceAll('"', '""')}"`;

export class Database {
  #job;
  #sqlite;
  /** @type {OpenFile} */
  #file;

  /** @type {Connection | undefined} */
  #connection;
  /** Whether a row was read since the last page load, so that earlier pages can be evicted. */
  #hasAdvanced = false;
  /** @type {string[]} Stored tables only, since a view could run forever. */
  tables = [];

  /**
   * @param {Job} job
   * @param {Source} source
   * @param {Sqlite3Static} sqlite
   */
  constructor(job, source, sqlite) {
    this.#job = job;
    this.#sqlite = sqlite;
    this.#file = { source, maxOffset: 0 };
  }

  /** Fills `tables`. Returns false if the schema is corrupt. */
  async readSchema() {
    const names = await this.#selectValues(
      "SELECT name FROM sqlite_schema WHERE type = 'table' AND rootpage > 0",
    );
    this.tables = names ?? [];
    return Boolean(names);
  }

  close = () => this.#connection?.close();

  warnCorrupt() {
    this.#job.file.addWarning(
      'damaged',
      'the SQLite file is corrupt or truncated; launches may be missing',
    );
  }

  /**
   * Retries `runQuery` until the pages that it needs are cached.
   * @template T
   * @param {(connection: Connection) => T} runQuery
   * @returns {Promise<T | undefined>} Undefined if the file is corrupt.
   */
  async #runWithPageLoads(runQuery) {
    const file = this.#file;
    for (;;) {
      try {
        this.#connection ??= openConnection(this.#sqlite, file);
        const result = runQuery(this.#connection);
        if (!file.missingPage) return result;
      } catch (error) {
        if (!(error instanceof this.#sqlite.SQLite3Error)) throw error;
        if (!file.missingPage) return undefined;
      }
      const { offset, size } = file.missingPage;
      file.missingPage = undefined;
      await file.source.loadMissing?.();
      if (this.#hasAdvanced) await file.source.prefetch?.(offset, size);
      this.#hasAdvanced = false;
    }
  }

  /** @type {(sql: string, ...values: string[]) => Promise<string[] | undefined>} */
  #selectValues(sql, ...values) {
    return this.#runWithPageLoads((connection) =>
      connection.selectValues(sql, values.length ? values : undefined).map(String),
    );
  }

  /**
   * Calls `onRow` with each row's values. Rows on corrupt pages are skipped, with a warning.
   * @param {string} table It may be missing.
   * @param {string[]} expressions Column names, or SQL expressions with column names in double
   *   quotes. One that names a missing column is null.
   * @param {(row: any[]) => void} onRow
   */
  async forEachRow(table, expressions, onRow) {
    if (!this.tables.includes(table)) return;
    const columns = new Set(
      await this.#selectValues('SELECT name FROM pragma_table_info(?)', table),
    );
    if (!columns.size) return;
    const hasAllColumns = (/** @type {string} */ expression) =>
      [...expression.matchAll(/"(\w+)"/g)].every(([, name]) => columns.has(name));
    const selectList = expressions
      .map((expression) => expression.replace(/^\w+$/, quoteIdentifier))
      .map((expression) => (hasAllColumns(expression) ? expression : 'NULL'));
    const sql = `SELECT rowid, ${selectList.join()} FROM ${quoteIdentifier(table)} WHERE rowid > ? ORDER BY rowid`;
    const cursor = { lastRowId: -1 };
    for (let failureCount = 0; cursor.lastRowId < Number.MAX_SAFE_INTEGER; ) {
      const startRowId = cursor.lastRowId;
      const outcome = await this.#runWithPageLoads((connection) =>
        this.#scanBatch(connection, sql, cursor, onRow),
      );
      if (outcome === 'done') return;
      if (cursor.lastRowId > startRowId) failureCount = 0;
      if (!outcome) {
        this.warnCorrupt();
        cursor.lastRowId += Math.ceil(1.25 ** Math.max(failureCount++ - MAX_ROWS_PER_PAGE, 0));
      }
      await this.#job.reportProgress(this.#file.maxOffset / this.#file.source.size);
    }
  }

  /**
   * Reads up to ROWS_PER_BATCH rows after the cursor.
   * @param {Connection} connection
   * @param {string} sql
   * @param {{ lastRowId: number }} cursor
   * @param {(row: unknown[]) => void} onRow
   * @returns {'done' | 'paused' | undefined} Undefined if the rows are out of order.
   */
  #scanBatch(connection, sql, cursor, onRow) {
    const { capi, wasm } = this.#sqlite;
    // The raw exports, because their checked wrappers would dominate the scan time.
    const { sqlite3_column_type: getColumnType, sqlite3_column_double: getColumnNumber } =
      wasm.exports;
    const statement = connection.prepare(sql);
    try {
      const { pointer, columnCount } = statement.bind([cursor.lastRowId]);
      for (let count = 0; count < ROWS_PER_BATCH; count++) {
        if (!statement.step()) return 'done';
        const rowid = getColumnNumber(pointer, 0);
        if (rowid <= cursor.lastRowId) return undefined;
        const row = [];
        for (let column = 1; column < columnCount; column++) {
          const type = getColumnType(pointer, column);
          if (type === capi.SQLITE_NULL) row.push(null);
          else if (type <= capi.SQLITE_FLOAT) row.push(getColumnNumber(pointer, column));
          else row.push(statement.getString(column));
        }
        cursor.lastRowId = rowid;
        this.#hasAdvanced = true;
        onRow(row);
      }
      return 'paused';
    } finally {
      statement.finalize();
    }
  }
}
