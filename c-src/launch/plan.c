/* The blocks and clusters that are resident on an entire device, and a grid's waves and tail. */
#include "launch.h"

occ_launch occ_default_launch(void) {
  return UNSET_RECORD(occ_launch);
}

/* A cluster runs within one group of SMs. Without cluster_groups, all SMs are one group. */
static int64_t count_resident_clusters(const occ_device *device, int64_t size,
                                       int64_t blocks_per_sm) {
  int groups = get_list_length(device->cluster_groups, OCC_MAX_GROUPS);
  const int64_t *sms = groups ? device->cluster_groups : &device->multi_processor_count;
  int64_t clusters = 0;
  for (int i = 0; i < max_int64(groups, 1); i++)
    if (sms[i] >= size) clusters += sms[i] * blocks_per_sm / size;
  return clusters;
}

/* The blocks per SM that the runtime accepts in a cooperative launch, and that are resident. */
static int64_t count_cooperative_blocks(const occ_device *device, const occ_kernel *kernel,
                                        const occ_result *result) {
  if (device->vendor != OCC_VENDOR_INTEL)
    return min_int64(result->blocks_per_sm, result->runtime_blocks_per_sm);
  occ_device strict = *device;
  strict.shared_mem_per_sm_bytes = device->shared_mem_per_block_bytes;
  strict.barriers_per_sm = device->cooperative_barriers_per_sm;
  return min_int64(result->blocks_per_sm,
                   occ_count_guaranteed_blocks(&strict, kernel, ALL_LIMITERS));
}

occ_status occ_compute_capacity(const occ_device *device, const occ_kernel *kernel, occ_plan *out) {
  occ_result result;
  occ_status status = occ_occupancy(device, kernel, &result);
  if (status) return status;
  int64_t units = get_unit_count(device, kernel), size = get_cluster_size(device, kernel);
  if (units == OCC_NONE) return OCC_STATUS_MISSING_SM_COUNT;

  int64_t admitted = count_cooperative_blocks(device, kernel, &result);
  out->resident_blocks = result.blocks_per_sm * units;
  out->max_cooperative_blocks = admitted * units;
  out->max_clusters = out->runtime_max_clusters = OCC_NONE;
  out->clusters_are_upper_bound = false;
  if (size < 1) return OCC_STATUS_OK;

  /* Clusters that share tensor memory are unmeasured, so the runtime's count is used. */
  out->max_clusters = count_resident_clusters(
      device, size, uses_tensor_memory(device, kernel) ? admitted : result.blocks_per_sm);
  /* The runtime's count does not check whether a cluster of this size can launch. */
  int64_t counted =
      min_int64(result.runtime_blocks_per_sm,
                get_or_default(device->max_blocks_per_sm_in_clusters, UNLIMITED_BLOCKS));
  out->runtime_max_clusters =
      count_resident_clusters(device, size, device->portable_cluster_size ? counted : admitted);
  out->clusters_are_upper_bound = device->cluster_groups[0] == OCC_NONE;
  out->resident_blocks = out->max_clusters * size;
  out->max_cooperative_blocks = count_resident_clusters(device, size, admitted) * size;
  return OCC_STATUS_OK;
}

occ_status occ_plan_launch(const occ_device *device, const occ_kernel *kernel,
                           const occ_launch *launch, occ_split *split, occ_plan *plan) {
  occ_status status = occ_compute_capacity(device, kernel, plan);
  if (!status) status = occ_split_work(device, kernel, launch, split);
  if (status) return status;

  int64_t wave = plan->resident_blocks;
  plan->fills_device = wave && split->blocks >= wave;
  plan->tail_blocks = wave ? split->blocks % wave : OCC_NONE;
  plan->no_tail_below = plan->fills_device ? round_down(split->blocks, wave) : OCC_NONE;
  plan->no_tail_above = wave ? round_up(split->blocks, wave) : OCC_NONE;
  return OCC_STATUS_OK;
}
