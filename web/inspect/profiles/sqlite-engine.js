// SQLite's WebAssembly build, with a virtual file system that reads pages from a Source.
import loadSqlite from '@sqlite.org/sqlite-wasm';
import { ReadError } from '../sources.js';

/** @import { Sqlite3Static } from '@sqlite.org/sqlite-wasm' */

/**
 * @typedef {object} OpenFile
 * @property {import('../sources.js').Source} source
 * @property {number} maxOffset The highest page offset read so far.
 * @property {{ offset: number, size: number }} [missingPage] The page that was not cached.
 */

const FILE_SYSTEM = 'gpu-occupancy';

/** @type {OpenFile | undefined} Passed from `openConnection` to `xOpen`. */
let openingFile;

/**
 * Installs a read-only file system. SQLite's reads are synchronous, so an uncached page gives an
 * I/O error; the caller then loads the page and retries the statement.
 * @param {Sqlite3Static} sqlite
 */
function installFileSystem({ capi, wasm, vfs }) {
  /** @type {Map<number, OpenFile>} By SQLite's pointer. */
  const files = new Map();
  const methods = new capi.sqlite3_io_methods();
  const fileSystem = new capi.sqlite3_vfs();
  const file = new capi.sqlite3_file();
  Object.assign(methods, { $iVersion: 1 });
  Object.assign(fileSystem, {
    $iVersion: 1,
    $szOsFile: /** @type {any} */ (file).structInfo.sizeof,
    $mxPathname: 32,
  });
  file.dispose();
  /** @type {Record<string, (...values: any[]) => number>} */
  const ioMethods = {
    xRead(pointer, destination, size, position) {
      const openFile = /** @type {OpenFile} */ (files.get(pointer));
      const offset = Number(position);
      const out = wasm.heap8u().subarray(destination, destination + size);
      if (offset + size > openFile.source.size) {
        out.fill(0);
        return capi.SQLITE_IOERR_SHORT_READ;
      }
      openFile.maxOffset = Math.max(openFile.maxOffset, offset);
      if (openFile.source.copy(offset, out)) return capi.SQLITE_OK;
      openFile.missingPage = { offset, size };
      return capi.SQLITE_IOERR_READ;
    },
    xFileSize(pointer, out) {
      wasm.poke64(out, BigInt(files.get(pointer)?.source.size ?? 0));
      return capi.SQLITE_OK;
    },
    xClose(pointer) {
      files.delete(pointer);
      return capi.SQLITE_OK;
    },
    // An immutable file needs no lock and no journal.
    xDeviceCharacteristics: (_pointer) => capi.SQLITE_IOCAP_IMMUTABLE,
    xFileControl: (_pointer, _operation, _argument) => capi.SQLITE_NOTFOUND,
  };
  /** @type {Record<string, (...values: any[]) => number>} */
  const vfsMethods = {
    xOpen(_system, _name, pointer, _flags, _flagsOut) {
      if (!openingFile) return capi.SQLITE_CANTOPEN;
      files.set(pointer, openingFile);
      openingFile = undefined;
      wasm.pokePtr(pointer, methods.pointer);
      return capi.SQLITE_OK;
    },
    xFullPathname(_system, name, size, out) {
      wasm.cstrncpy(out, name, size);
      return capi.SQLITE_OK;
    },
  };
  vfs.installVfs({
    io: { struct: methods, methods: ioMethods },
    vfs: { struct: fileSystem, methods: vfsMethods, name: FILE_SYSTEM },
  });
}

/** @type {Promise<Sqlite3Static> | undefined} */
let enginePromise;

async function startEngine() {
  // Suppresses the warning, in a worker, that persistent storage is unavailable.
  Object.assign(globalThis, { sqlite3ApiConfig: { warn() {} } });
  try {
    const sqlite = await loadSqlite();
    installFileSystem(sqlite);
    return sqlite;
  } catch (error) {
    enginePromise = undefined;
    throw new ReadError(
      `SQLite did not start, perhaps because sqlite3.wasm is not in its script's directory (${error})`,
    );
  }
}

/** @type {(sqlite: Sqlite3Static, file: OpenFile) => import('@sqlite.org/sqlite-wasm').Database} */
export function openConnection(sqlite, file) {
  openingFile = file;
  const connection = new sqlite.oo1.DB({ filename: 'profile', flags: 'r', vfs: FILE_SYSTEM });
  // writable_schema lets SQLite read a truncated file up to its end.
  return connection.exec('PRAGMA writable_schema = ON; PRAGMA cell_size_check = ON');
}

export function loadSqliteEngine() {
  enginePromise ??= startEngine();
  return enginePromise;
}
