/** What `ptxas -v` prints for kernels given as [name, registers, spilled bytes]. */
export const createPtxasLog = (kernels, target = 'sm_90') =>
  kernels
    .map(
      ([
        name,
        registers,
        spills = 0,
      ]) => `ptxas info    : Compiling entry function '${name}' for '${target}'
ptxas info    : Function properties for ${name}
    ${spills} bytes stack frame, ${spills} bytes spill stores, ${spills} bytes spill loads
ptxas info    : Used ${registers} registers, used 1 barriers
`,
    )
    .join('');

export const createLargeLog = (length) =>
  createPtxasLog(
    Array.from({ length }, (_, i) => [
      `_Z${`kernel_${i}`.length}kernel_${i}Pfi`,
      16 + ((i * 37) % 240),
    ]),
  );

export const pasteText = (page, text) =>
  page.evaluate((pasted) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData('text/plain', pasted);
    document.body.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true }));
  }, text);

/** Drops files, given as contents by name. Each is newer than the one before it. */
export const dropFiles = (page, files) =>
  page.evaluate((entries) => {
    const dataTransfer = new DataTransfer();
    for (const [i, [name, text]] of entries.entries()) {
      dataTransfer.items.add(new File([text], name, { lastModified: 1000 * (i + 1) }));
    }
    dispatchEvent(new DragEvent('drop', { dataTransfer, cancelable: true }));
  }, Object.entries(files));

/** A PyTorch trace of an H200, for launches given as [name, microseconds, blocks]. */
export const createTrace = (launches) =>
  JSON.stringify({
    deviceProperties: [
      { id: 0, name: 'NVIDIA H200', computeMajor: 9, computeMinor: 0, numSms: 132 },
    ],
    traceEvents: launches.map(([name, dur, blocks], ts) => ({
      ...{ ph: 'X', cat: 'kernel', name, ts, dur },
      args: {
        device: 0,
        grid: [blocks, 1, 1],
        block: [1024, 1, 1],
        'registers per thread': 64,
        'shared memory': 0,
      },
    })),
  });
