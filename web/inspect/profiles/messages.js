// The messages that several profile readers share.

export const TRUNCATED_PROFILE = 'the profile is truncated; later launches are missing';
export const MALFORMED_JSON = 'some entries are not valid JSON; launches may be missing';
export const NO_DURATIONS = 'the profile has no durations, so kernels cannot be ranked by time';
export const NO_ROCPROF_DISPATCHES =
  'the profile has no kernel dispatches; run rocprofv3 --kernel-trace';
export const ROCPROF_V1_FILE =
  "it is rocprof v1's trace or database, which has no resource usage; read the results.csv of the same run";
