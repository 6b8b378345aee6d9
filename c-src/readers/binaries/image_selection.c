/* Selects among the images of a fatbin or a bundle, before any is decompressed. */
#include "parser.h"

/* The device link leaves a fatbin that has no kernel, often for the compiler's default target. The
 * largest such cubin of CUDA 13 has 2,248 bytes, and the smallest with a kernel has 2,856. */
enum { MAX_EMPTY_IMAGE_BYTES = 2400 };

void occ_select_images(occ_parser *parser, occ_buffer *candidates, const char *format_name) {
  occ_reader *reader = parser->reader;
  if (!candidates->size) return;
  occ_selection selection = {0};
  bool may_hold_kernels = false;
  OCC_FOR_EACH(occ_candidate, candidate, *candidates) {
    occ_rank_code(reader, &selection, candidate->arch, candidate->is_portable);
    uint64_t size = candidate->image.codec ? candidate->image.expanded_size : candidate->image.size;
    may_hold_kernels |= candidate->is_portable || size > MAX_EMPTY_IMAGE_BYTES;
  }
  if (may_hold_kernels) occ_count_missing_code(reader, &selection);

  OCC_FOR_EACH(occ_candidate, candidate, *candidates) {
    if (candidate->is_portable || !occ_is_target_selected(reader, candidate->arch)) continue;
    candidate->image.loaded_by = occ_get_loader_mask(reader, &selection, candidate->arch);
    if (reader->device_count && occ_is_set(candidate->arch) && !candidate->image.loaded_by)
      continue;
    if (!candidate->image.size || !occ_has_valid_ratio(candidate->image) ||
        !occ_add_part(parser, candidate->image))
      occ_report_corrupt(parser, format_name, candidate->image.offset);
  }
  occ_buffer_free(candidates);
}
