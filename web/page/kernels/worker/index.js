// The worker that reads the input and holds its rows. The page requests only the visible ones.
import { helpInspect } from '../../../inspect/index.js';
import { useWasmModule } from '../../../lib/index.js';
import { OccupancyError } from '../../../util/error.js';
import { coreModule, fetchCore } from '../../core.js';
import { POOL_WORKER_NAME } from './build.js';
import { Session } from './session.js';

function handlePageRequests() {
  const session = new Session((progress) => postMessage({ progress }));
  const ready = fetchCore().then(() => useWasmModule(coreModule));
  addEventListener('message', async ({ data: { id, name, args } }) => {
    try {
      await ready;
      postMessage({ id, value: await Reflect.get(session, name).apply(session, args) });
    } catch (error) {
      const isInputError = error instanceof OccupancyError;
      postMessage({ id, error: isInputError ? error.message : `${error}`, isInputError });
    }
  });
}

if (self.name === POOL_WORKER_NAME) helpInspect(self);
else handlePageRequests();
