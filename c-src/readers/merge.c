/* occ_reader_merge: reduces the records of all tools and files to one per compiled kernel. */
#include "amd_metadata.h"
#include "selection.h"

typedef struct {
  occ_reader *reader;
  occ_compiled_kernel *kernels;
  uint32_t count;
  occ_map index; /* from an index_key to an index in `kernels`; empty at the start of a pass */
} merge_state;

/* Sentinel values for the `file` of a record and of an index_key. */
enum { DROPPED = INT32_MAX, ANY_FILE = INT32_MAX };

/* A key matches a name, in one file or in all, with a target, an SM number or any target. */
typedef enum { BY_TARGET, BY_SM_NUMBER, BY_NAME } match_mode;
typedef struct {
  uint32_t name, file, mode, target;
} index_key;

static index_key make_key(const merge_state *merge, const occ_compiled_kernel *kernel,
                          uint32_t file, match_mode mode) {
  index_key key = {kernel->name, file, mode, 0};
  if (mode == BY_TARGET) key.target = kernel->arch;
  if (mode == BY_SM_NUMBER)
    key.target = occ_parse_nvidia_target(occ_get_target_name(merge->reader, kernel->arch)).number;
  return key;
}

static void put_index(merge_state *merge, index_key key, uint32_t record_index) {
  occ_map_put(merge->reader, &merge->index, occ_wrap_bytes(&key, sizeof key), record_index);
}

static uint32_t get_index(const merge_state *merge, index_key key) {
  const occ_map_entry *entry = occ_map_find(&merge->index, occ_wrap_bytes(&key, sizeof key));
  return entry ? entry->value : OCC_UNSTATED;
}

static void set_target(const merge_state *merge, occ_compiled_kernel *kernel, uint32_t arch) {
  kernel->arch = arch;
  if (occ_is_set(kernel->shared_may_include_reserved))
    occ_remove_reserved_shared(merge->reader, kernel);
}

/* A link report has only its callees' spills, which the compile report may include already. */
static void add_compile_spills(occ_compiled_kernel *linked, const occ_compiled_kernel *compiled) {
  if (occ_is_set(compiled->callee_spills)) {
    linked->spill_stores = linked->spill_loads = OCC_UNSTATED;
    linked->callee_spills = compiled->callee_spills;
  }
  linked->spill_stores = occ_add_optional(linked->spill_stores, compiled->spill_stores);
  linked->spill_loads = occ_add_optional(linked->spill_loads, compiled->spill_loads);
}

/* nvlink prints no spills, no target if there is only one, and in CUDA 12 no suffix. */
static void complete_link_reports(merge_state *merge) {
  for (uint32_t i = 0; i < merge->count; i++) {
    occ_compiled_kernel *kernel = &merge->kernels[i];
    if (!occ_is_set(kernel->name)) continue;
    if (kernel->origin == OCC_ORIGIN_PTXAS)
      for (match_mode mode = BY_TARGET; mode <= BY_NAME; mode++)
        put_index(merge, make_key(merge, kernel, kernel->file, mode), i);
    if (kernel->origin != OCC_ORIGIN_NVLINK) continue;
    uint32_t match_index = get_index(merge, make_key(merge, kernel, kernel->file, BY_TARGET));
    match_mode fallback_mode = occ_is_set(kernel->arch) ? BY_SM_NUMBER : BY_NAME;
    if (!occ_is_set(match_index))
      match_index = get_index(merge, make_key(merge, kernel, kernel->file, fallback_mode));
    if (!occ_is_set(match_index)) continue;
    const occ_compiled_kernel *compiled = &merge->kernels[match_index];
    if (occ_is_set(compiled->uncertain)) kernel->uncertain = 1;
    set_target(merge, kernel, compiled->arch);
    add_compile_spills(kernel, compiled);
  }
}

/* A link report replaces earlier compile reports in its log. Any linked record replaces one that is
 * flagged `unlinked`, in any file. */
static void drop_unlinked_records(merge_state *merge) {
  for (uint32_t i = 0; i < merge->count; i++) {
    const occ_compiled_kernel *kernel = &merge->kernels[i];
    if (!occ_is_set(kernel->name) || occ_is_set(kernel->unlinked)) continue;
    if (kernel->origin == OCC_ORIGIN_NVLINK)
      put_index(merge, make_key(merge, kernel, kernel->file, BY_SM_NUMBER), i);
    if (kernel->origin == OCC_ORIGIN_NVLINK || kernel->origin == OCC_ORIGIN_CUBIN)
      put_index(merge, make_key(merge, kernel, ANY_FILE, BY_SM_NUMBER), i);
  }
  for (uint32_t i = 0; i < merge->count; i++) {
    occ_compiled_kernel *kernel = &merge->kernels[i];
    bool is_unlinked = occ_is_set(kernel->unlinked);
    if (!is_unlinked && kernel->origin != OCC_ORIGIN_PTXAS) continue;
    uint32_t file = is_unlinked ? ANY_FILE : kernel->file;
    uint32_t linked = get_index(merge, make_key(merge, kernel, file, BY_SM_NUMBER));
    if (!occ_is_set(linked)) continue;
    /* The log may compile the kernel again after the link. */
    bool is_stale = merge->kernels[linked].file == kernel->file && linked < i;
    if (kernel->origin != OCC_ORIGIN_PTXAS || !is_stale) kernel->file = DROPPED;
  }
}

static bool is_size_error(const occ_compiled_kernel *kernel) {
  return kernel->origin == OCC_ORIGIN_NVIDIA_ERROR || kernel->origin == OCC_ORIGIN_AMD_ERROR;
}

/* clang demangles the name in errors but not in remarks, so AMD records match by LDS size. */
static index_key make_size_error_key(const occ_compiled_kernel *kernel) {
  bool by_size = occ_get_record_vendor(kernel) == OCC_TARGET_AMD;
  return (index_key){.name = by_size ? OCC_UNSTATED : kernel->name,
                     .file = kernel->file,
                     .target = by_size ? kernel->static_shared : 0};
}

/* With verbose output, the compiler prints a complete report after the error, which replaces it. */
static void attach_size_errors(merge_state *merge) {
  for (uint32_t i = 0; i < merge->count; i++)
    if (is_size_error(&merge->kernels[i]))
      put_index(merge, make_size_error_key(&merge->kernels[i]), i);
  for (uint32_t i = 0; i < merge->count && merge->index.count; i++) {
    occ_compiled_kernel *kernel = &merge->kernels[i];
    uint32_t match_index = get_index(merge, make_size_error_key(kernel));
    if (!occ_is_set(match_index) || is_size_error(kernel)) continue;
    occ_compiled_kernel *error = &merge->kernels[match_index];
    if (kernel->static_shared + OCC_RESERVED_SHARED_BYTES < error->static_shared) continue;
    kernel->exceeded_limit = error->exceeded_limit;
    error->file = DROPPED;
  }
  /* The error is repeated for each target. */
  for (uint32_t i = 0; i < merge->count; i++) {
    occ_compiled_kernel *kernel = &merge->kernels[i];
    uint32_t last =
        is_size_error(kernel) ? get_index(merge, make_size_error_key(kernel)) : OCC_UNSTATED;
    if (occ_is_set(last) && merge->kernels[last].file == DROPPED) kernel->file = DROPPED;
  }
}

/* Returns the index of the first record equal to `comparison_key`, or `record_index` if none. */
static uint32_t find_first_equal(merge_state *merge, occ_compiled_kernel comparison_key,
                                 uint32_t record_index) {
  comparison_key.loaded_by = comparison_key.copies = 0;
  const occ_map_entry *first = occ_map_add(
      &merge->index, occ_wrap_bytes(&comparison_key, sizeof comparison_key), record_index);
  return occ_check_alloc(merge->reader, first) ? first->value : record_index;
}

static void drop_duplicates(merge_state *merge) {
  for (uint32_t i = 0; i < merge->count; i++) {
    occ_compiled_kernel *kernel = &merge->kernels[i];
    occ_compiled_kernel *first = &merge->kernels[find_first_equal(merge, *kernel, i)];
    if (first == kernel) continue;
    first->copies += kernel->copies;
    first->loaded_by |= kernel->loaded_by;
    kernel->file = DROPPED;
  }
}

/* A build directory has a kernel in its object file, and again in the archive or linked file. */
static void drop_intermediate_copies(merge_state *merge) {
  for (uint32_t packaging = OCC_PACKAGING_LINKED; packaging != OCC_PACKAGING_NONE; packaging--) {
    for (uint32_t i = 0; i < merge->count; i++) {
      occ_compiled_kernel *kernel = &merge->kernels[i], comparison_key = *kernel;
      if (kernel->packaging != packaging) continue;
      comparison_key.file = comparison_key.packaging = 0;
      occ_compiled_kernel *first = &merge->kernels[find_first_equal(merge, comparison_key, i)];
      if (first->packaging == packaging) continue;
      first->loaded_by |= kernel->loaded_by;
      kernel->file = DROPPED;
    }
  }
}

static bool is_selected_by_name(const occ_compiled_kernel *kernel) {
  return !occ_is_set(kernel->loaded_by) && occ_is_set(kernel->arch);
}

/* Without a fatbin or bundle, records of the same name are the variants of one kernel. */
static void select_for_devices(merge_state *merge) {
  occ_reader *reader = merge->reader;
  occ_compiled_kernel *kernels = merge->kernels;
  uint32_t *next = calloc(merge->count + 1, sizeof *next);
  if (!occ_check_alloc(reader, next)) return;
  /* next[i] is the index of the next record with the same name and file, or OCC_UNSTATED. */
  for (uint32_t i = merge->count; i-- > 0;) {
    next[i] = OCC_UNSTATED;
    if (!is_selected_by_name(&kernels[i]) || !occ_is_set(kernels[i].name)) continue;
    index_key key = make_key(merge, &kernels[i], kernels[i].file, BY_NAME);
    next[i] = get_index(merge, key);
    put_index(merge, key, i);
  }
  for (uint32_t first = 0; first < merge->count; first++) {
    if (!is_selected_by_name(&kernels[first])) continue;
    occ_selection selection = {0};
    for (uint32_t i = first; occ_is_set(i); i = next[i])
      occ_rank_code(reader, &selection, kernels[i].arch, false);
    for (uint32_t i = first; occ_is_set(i); i = next[i])
      kernels[i].loaded_by = occ_get_loader_mask(reader, &selection, kernels[i].arch);
    occ_count_missing_code(reader, &selection);
  }
  free(next);
  for (uint32_t i = 0; i < merge->count; i++) {
    if (!occ_is_set(kernels[i].loaded_by))
      kernels[i].loaded_by = occ_get_vendor_mask(reader, occ_get_record_vendor(&kernels[i]));
    if (!kernels[i].loaded_by) kernels[i].file = DROPPED;
  }
}

static void drop_other_targets(merge_state *merge) {
  for (uint32_t i = 0; i < merge->count; i++)
    if (!occ_is_target_requested(merge->reader, merge->kernels[i].arch))
      merge->kernels[i].file = DROPPED;
}

/* LLVM's remarks repeat a name for each target without naming it, so repeats are uncertain. */
static void infer_missing_targets(merge_state *merge) {
  for (uint32_t i = 0; i < merge->count; i++) {
    occ_compiled_kernel *kernel = &merge->kernels[i];
    if (occ_is_set(kernel->arch)) continue;
    uint32_t target = occ_find_only_target(merge->reader, occ_get_record_vendor(kernel));
    if (!occ_is_set(target) && !occ_is_set(kernel->loaded_by)) continue;
    set_target(merge, kernel, target);
    if (!occ_is_set(kernel->name)) continue;
    index_key key = make_key(merge, kernel, kernel->file, BY_NAME);
    uint32_t previous_index = get_index(merge, key);
    if (occ_is_set(previous_index))
      merge->kernels[previous_index].uncertain = kernel->uncertain = 1;
    put_index(merge, key, i);
  }
}

static bool is_positive(uint32_t value) {
  return value && occ_is_set(value);
}

static void complete_record(const occ_reader *reader, occ_compiled_kernel *kernel) {
  const uint32_t *required = kernel->required_threads;
  /* The roles of a reallocating kernel's warps are fixed by its launch bound. */
  if (occ_is_set(kernel->reallocates_registers)) kernel->block_size = kernel->max_threads;
  if (occ_is_set(required[0])) kernel->block_size = occ_multiply_dims(required);
  kernel->has_stack = occ_to_flag(is_positive(kernel->stack) || is_positive(kernel->scratch));
  kernel->has_spills =
      occ_to_flag(is_positive(kernel->spill_stores) || is_positive(kernel->spill_loads) ||
                  is_positive(kernel->vgpr_spills) || is_positive(kernel->sgpr_spills) ||
                  is_positive(kernel->spill_size) || is_positive(kernel->grf_spills));
  kernel->charged_registers = kernel->registers;
  if (occ_get_record_vendor(kernel) == OCC_TARGET_AMD && occ_is_set(kernel->registers))
    occ_amd_charge_registers(reader, kernel);
  occ_nvidia_target target = occ_parse_nvidia_target(occ_get_target_name(reader, kernel->arch));
  kernel->arch_specific = occ_to_flag(target.suffix == 'a');
  if (kernel->origin == OCC_ORIGIN_CUBIN) return;
  kernel->may_use_tensor_memory = occ_to_flag(target.has_tensor_memory);
  kernel->may_reallocate_registers = occ_to_flag(target.can_reallocate_registers);
}

/* Runs `pass`, and compacts the array over the records that it dropped. */
static void run_pass(merge_state *merge, void (*pass)(merge_state *)) {
  pass(merge);
  occ_map_free(&merge->index);
  uint32_t output_count = 0;
  for (uint32_t i = 0; i < merge->count; i++)
    if (merge->kernels[i].file != DROPPED) merge->kernels[output_count++] = merge->kernels[i];
  merge->count = output_count;
}

occ_read_status occ_reader_merge(occ_reader *reader) {
  merge_state merge = {.reader = reader,
                       .kernels = OCC_ITEMS(occ_compiled_kernel, reader->kernels),
                       .count = OCC_ITEM_COUNT(occ_compiled_kernel, reader->kernels)};
  occ_clear_file_state(reader);
  bool has_links = false, has_errors = false, has_mixed_packaging = false;
  for (uint32_t i = 0; i < merge.count; i++) {
    const occ_compiled_kernel *kernel = &merge.kernels[i];
    has_links |= kernel->origin == OCC_ORIGIN_NVLINK || occ_is_set(kernel->unlinked);
    has_errors |= occ_is_set(kernel->exceeded_limit);
    has_mixed_packaging |= kernel->packaging != merge.kernels[0].packaging;
  }
  if (has_links) {
    run_pass(&merge, complete_link_reports);
    run_pass(&merge, drop_unlinked_records);
  }
  if (has_errors) run_pass(&merge, attach_size_errors);
  if (reader->device_count) run_pass(&merge, select_for_devices);
  if (reader->targets.size) run_pass(&merge, drop_other_targets);
  run_pass(&merge, drop_duplicates);
  if (has_mixed_packaging) run_pass(&merge, drop_intermediate_copies);
  if (reader->targets.size || reader->device_count) run_pass(&merge, infer_missing_targets);
  for (uint32_t i = 0; i < merge.count; i++) complete_record(reader, &merge.kernels[i]);
  reader->kernels.size = merge.count * sizeof(occ_compiled_kernel);
  return reader->status;
}
