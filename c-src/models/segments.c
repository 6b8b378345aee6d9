/* Launches over segments, such as the rows of a sparse matrix, as TNL configures them. */
#include "../launch/launch.h"

enum {
  BLOCK_SIZE = 256,
  SLICE_SIZE = 32,
  VALUE_BYTES = 8,
  STRIP_SIZE = 32,      /* BiEllpack reduces this many segments together. */
  STRIDING_BLOCKS = 32, /* Per SM, where one grid cannot give each segment a thread. */
  MAX_PER_ELEMENT = 64,
  MAX_CSR_REDUCTION = 128,
  MIN_SLICE_THREADS = 32,
};

occ_segments occ_default_segments(void) {
  return UNSET_RECORD(occ_segments);
}

static bool is_csr(const occ_segments *work) {
  return work->format <= OCC_FORMAT_ADAPTIVE_CSR;
}

static bool has_dedicated_kernel(const occ_segments *work) {
  return work->format >= OCC_FORMAT_BI_ELLPACK;
}

static bool has_dedicated_mapping(const occ_segments *work) {
  return work->format == OCC_FORMAT_ADAPTIVE_CSR && work->reduce && work->all_segments &&
         !work->index_list;
}

static bool is_sliced(const occ_segments *work) {
  return work->format == OCC_FORMAT_SLICED_ELLPACK;
}

/* Reductions that accept any thread count, but always use one thread. */
static bool ignores_thread_count(const occ_segments *work) {
  if (!work->reduce) return false;
  return is_sliced(work) ? work->index_list || work->with_argument
                         : !is_csr(work) && !work->row_major;
}

static bool apply_defaults(const occ_device *device, const occ_segments *request,
                           occ_segments *work) {
  if (!has_only_optional_counts(request, sizeof *request)) return false;
  *work = *request;
  int64_t *zero_by_default[] = {&work->format,       &work->mapping,     &work->reduce,
                                &work->row_major,    &work->range_begin, &work->range_end,
                                &work->all_segments, &work->index_list,  &work->with_argument};
  for (size_t i = 0; i < LENGTH(zero_by_default); i++) set_default(zero_by_default[i], 0);
  set_default(&work->threads_per_segment, 1);
  set_default(&work->min_threads_per_segment, 1);
  set_default(&work->max_threads_per_segment, device->warp_size);
  if (work->block_size == OCC_NONE || work->block_size == 1) work->block_size = BLOCK_SIZE;
  set_default(&work->slice_size, SLICE_SIZE);
  set_default(&work->value_bytes, VALUE_BYTES);
  return work->format <= OCC_FORMAT_CHUNKED_ELLPACK && work->mapping <= OCC_MAPPING_ADAPTIVE &&
         work->block_size && work->slice_size;
}

static occ_segment_support create_support(int64_t max) {
  return (occ_segment_support){1, max, false};
}

static occ_segment_support get_uniform_support(const occ_device *device, const occ_segments *work) {
  if (!work->reduce || ignores_thread_count(work)) return create_support(OCC_MAX_COUNT);
  if (is_csr(work)) return create_support(MAX_CSR_REDUCTION);
  if (work->row_major) return create_support(device->warp_size);
  /* Column-major slices: the threads of one slice must fill a warp and fit in a block. */
  int64_t min = max_int64(2, divide_up(MIN_SLICE_THREADS, work->slice_size));
  int64_t max = min_int64(device->warp_size, BLOCK_SIZE / work->slice_size);
  return min > max ? create_support(1) : (occ_segment_support){min, max, true};
}

/* A block takes BLOCK_SIZE / threads_per_segment segments, a multiple of slice_size. */
static occ_segment_support get_per_element_support(const occ_segments *work) {
  if (work->reduce) return create_support(0);
  if (!is_sliced(work) || work->index_list) return create_support(MAX_PER_ELEMENT);
  return create_support(BLOCK_SIZE % work->slice_size
                            ? 0
                            : min_int64(MAX_PER_ELEMENT, BLOCK_SIZE / work->slice_size));
}

static occ_segment_support get_support(const occ_device *device, const occ_segments *work) {
  if (work->mapping == OCC_MAPPING_DEFAULT) return create_support(OCC_MAX_COUNT);
  if (has_dedicated_kernel(work)) return create_support(0);
  switch (work->mapping) {
  case OCC_MAPPING_UNIFORM: return get_uniform_support(device, work);
  case OCC_MAPPING_PER_ELEMENT: return get_per_element_support(work);
  case OCC_MAPPING_TIERED: return create_support(is_csr(work) ? BLOCK_SIZE : 0);
  default: return create_support(is_csr(work) ? OCC_MAX_COUNT : 0);
  }
}

occ_status occ_segment_supports(const occ_device *device, const occ_segments *request,
                                occ_segment_support *out) {
  occ_segments work;
  if (!apply_defaults(device, request, &work)) return OCC_STATUS_INVALID_ARGUMENT;
  *out = get_support(device, &work);
  return OCC_STATUS_OK;
}

static bool is_supported(const occ_device *device, const occ_segments *work) {
  occ_segment_support support = get_support(device, work);
  int64_t threads = work->threads_per_segment;
  return (threads >= support.least && threads <= support.most) ||
         (threads == 1 && support.also_one);
}

static occ_status select_thread_count(const occ_device *device, occ_segments *work,
                                      int64_t segments) {
  int64_t threads = work->min_threads_per_segment, max = work->max_threads_per_segment;
  if (!is_power_of_two(threads) || !is_power_of_two(max)) return OCC_STATUS_NOT_POWER_OF_TWO;
  if (threads > max) return OCC_STATUS_INVALID_ARGUMENT;
  while (segments && threads < max && threads < divide_up(work->elements, segments)) threads *= 2;
  work->threads_per_segment = threads;
  /* A format with a dedicated kernel or mapping ignores the count. */
  if (work->mapping == OCC_MAPPING_DEFAULT && !has_dedicated_kernel(work) &&
      !has_dedicated_mapping(work))
    work->mapping = OCC_MAPPING_UNIFORM;
  /* The caller did not request this count, so it is halved until the format supports it. */
  while (work->threads_per_segment > work->min_threads_per_segment && !is_supported(device, work))
    work->threads_per_segment /= 2;
  return OCC_STATUS_OK;
}

static void resolve_mapping(const occ_device *device, const occ_segments *work,
                            occ_segment_plan *plan) {
  plan->mapping = work->mapping;
  plan->threads_per_segment = ignores_thread_count(work) ? 1 : work->threads_per_segment;
  if (work->mapping != OCC_MAPPING_DEFAULT && work->mapping != OCC_MAPPING_ADAPTIVE) return;
  if (has_dedicated_kernel(work)) {
    plan->threads_per_segment = OCC_NONE;
  } else if (has_dedicated_mapping(work)) {
    plan->mapping = OCC_MAPPING_ADAPTIVE;
    plan->threads_per_segment = OCC_NONE;
  } else {
    plan->mapping = OCC_MAPPING_UNIFORM;
    plan->threads_per_segment = is_csr(work) ? device->warp_size : 1;
  }
}

static bool is_thread_per_segment(const occ_segments *work, const occ_segment_plan *plan) {
  if (has_dedicated_kernel(work)) return !work->reduce;
  return plan->mapping == OCC_MAPPING_UNIFORM && plan->threads_per_segment == 1;
}

static void size_launch(const occ_device *device, const occ_segments *work, int64_t segments,
                        occ_segment_plan *plan) {
  plan->block_size = BLOCK_SIZE;
  if (!segments || is_thread_per_segment(work, plan)) {
    plan->threads = segments;
  } else if (work->format == OCC_FORMAT_BI_ELLPACK) {
    plan->threads = round_up(segments, STRIP_SIZE);
    if (!work->row_major) plan->dynamic_shared = multiply_saturating(BLOCK_SIZE, work->value_bytes);
  } else if (work->format == OCC_FORMAT_CHUNKED_ELLPACK) {
    /* A slice holds at most one segment for each of its chunks. */
    plan->assumed_work_items = work->work_items == OCC_NONE;
    plan->threads = multiply_saturating(
        get_or_default(work->work_items, divide_up(segments, BLOCK_SIZE)), BLOCK_SIZE);
    plan->dynamic_shared = multiply_saturating(BLOCK_SIZE, work->value_bytes);
  } else if (plan->mapping == OCC_MAPPING_ADAPTIVE) {
    plan->assumed_work_items = work->work_items == OCC_NONE;
    plan->threads =
        multiply_saturating(get_or_default(work->work_items, segments), device->warp_size);
  } else {
    bool uniform_traversal = plan->mapping == OCC_MAPPING_UNIFORM && !work->reduce;
    if (uniform_traversal) plan->block_size = work->block_size;
    if (is_sliced(work) && !work->index_list)
      segments = uniform_traversal ? round_up(segments, work->slice_size)
                                   : round_up(work->range_end, work->slice_size) -
                                         round_down(work->range_begin, work->slice_size);
    plan->threads = multiply_saturating(segments, plan->threads_per_segment);
  }
}

static occ_status size_grid(const occ_device *device, const occ_segments *work,
                            occ_segment_plan *plan, occ_split *split) {
  occ_kernel kernel = occ_default_kernel();
  kernel.block_size[0] = plan->block_size;
  kernel.dynamic_shared = min_int64(plan->dynamic_shared, OCC_MAX_COUNT);
  kernel.opt_in = 0;
  if (!occ_count_guaranteed_blocks(device, &kernel, ALL_LIMITERS)) return OCC_STATUS_CANNOT_LAUNCH;
  if (plan->threads == INT64_MAX) return OCC_STATUS_TOO_LARGE;

  int64_t blocks[3] = {divide_up(plan->threads, plan->block_size), 1, 1};
  occ_status status = occ_split_grid(device, &kernel, blocks, device->max_grid_dim, split);
  if (status || split->launches < 2 || !is_thread_per_segment(work, plan)) return status;
  if (device->multi_processor_count == OCC_NONE) return OCC_STATUS_MISSING_SM_COUNT;
  plan->strided = true;
  blocks[0] = min_int64(split->grid[0], STRIDING_BLOCKS * device->multi_processor_count);
  return occ_split_grid(device, &kernel, blocks, device->max_grid_dim, split);
}

occ_status occ_segment_launch(const occ_device *device, const occ_segments *request,
                              occ_segment_plan *plan, occ_split *split) {
  occ_segments work;
  *plan = (occ_segment_plan){0};
  if (!apply_defaults(device, request, &work)) return OCC_STATUS_INVALID_ARGUMENT;
  int64_t segments = max_int64(0, work.range_end - work.range_begin);
  occ_status status =
      work.elements == OCC_NONE ? OCC_STATUS_OK : select_thread_count(device, &work, segments);
  if (status) return status;
  int64_t threads = plan->threads_per_segment = work.threads_per_segment;
  plan->mapping = work.mapping;
  if (!is_power_of_two(threads)) return OCC_STATUS_NOT_POWER_OF_TWO;
  if (!is_supported(device, &work)) return OCC_STATUS_UNSUPPORTED;

  resolve_mapping(device, &work, plan);
  size_launch(device, &work, segments, plan);
  return size_grid(device, &work, plan, split);
}
