/* The state of one occ_read_part call, through which a format loads bytes and adds results. */
#pragma once

#include "../selection.h"

/* One call reads about this many bytes of a long part, and lists the remainder as a new part. So a
 * call needs few buffered bytes, and is cheap to retry. */
enum { OCC_BYTES_PER_CALL = 1 << 20 };

/* All offsets in this header are relative to the start of the part. */
typedef struct {
  occ_reader *reader;
  const occ_source *source;
  occ_part part;
  occ_cursor decompressed; /* the part's bytes, if they were decompressed here */
  occ_buffer loads;        /* of pointers to free */
  /* Table entries can overlap. These two budgets, in bytes, keep the cost linear. */
  uint64_t work_budget, unclaimed_bytes;
} occ_parser;

/* Returns bytes that are valid until the call ends; failed if the range exceeds the part. */
occ_cursor occ_load_bytes(occ_parser *parser, uint64_t offset, uint64_t size);

/* The same, but clamps the range to the part. */
occ_cursor occ_load_up_to(occ_parser *parser, uint64_t offset, uint64_t size);

/* The NUL-terminated string at `offset` in a table; failed if there is none. */
occ_cursor occ_read_string(occ_parser *parser, occ_cursor table, uint64_t offset);

/* Lists a nested part. Returns false if it is out of bounds, or if the parts overlap. */
bool occ_add_part(occ_parser *parser, occ_part part);

/* False if the sizes exceed the codec's maximum ratio, so the image is corrupt, not too large. */
bool occ_has_valid_ratio(occ_part image);

/* Lists the bytes from `offset` on as a part of `kind`, at the current depth. */
void occ_add_remainder(occ_parser *parser, occ_part_kind kind, uint64_t offset);

/* Adds a record, with the part's `loaded_by` mask. */
void occ_add_image_kernel(occ_parser *parser, occ_compiled_kernel *kernel);

/* Adds a diagnostic at `offset`. `text` may be NULL. */
void occ_emit_diagnostic(occ_parser *parser, occ_note_kind kind, const char *text, uint64_t offset);

static inline void occ_report_corrupt(occ_parser *parser, const char *structure, uint64_t offset) {
  occ_emit_diagnostic(parser, OCC_NOTE_DAMAGED, structure, offset);
}

/* Adds OCC_NOTE_HOST_CODE, and sets the file's packaging unless the part is nested. */
void occ_report_host_file(occ_parser *parser, occ_packaging packaging);

/* ---- image_selection.c ---- */

/* One variant of the code in a fatbin or a bundle. */
typedef struct {
  uint32_t arch;
  bool is_portable; /* PTX or SPIR-V, which has no image to read */
  occ_part image;
} occ_candidate;

/* Lists the selected images, and frees `candidates`. `format_name` describes a corrupt one. */
void occ_select_images(occ_parser *parser, occ_buffer *candidates, const char *format_name);

/* ---- Formats ---- */

void occ_read_host_elf(occ_parser *parser, occ_cursor head);
void occ_read_archive_members(occ_parser *parser);
void occ_scan_section(occ_parser *parser);
void occ_read_fatbin_entries(occ_parser *parser);
void occ_read_cubin(occ_parser *parser);
void occ_read_code_object(occ_parser *parser);
void occ_read_zebin(occ_parser *parser);

/* Whether the bytes may start a PE file or a COFF object. */
bool occ_may_be_coff(occ_cursor head);

/* False if the part is neither a PE file nor a COFF object. */
bool occ_read_coff(occ_parser *parser, occ_cursor head);

/* Each reads the container at `offset` and returns its size, or 0 if it is invalid. */
uint64_t occ_read_fatbin(occ_parser *parser, uint64_t offset);
uint64_t occ_read_bundle(occ_parser *parser, uint64_t offset);
uint64_t occ_read_compressed_bundle(occ_parser *parser, uint64_t offset);
uint64_t occ_read_offload_binary(occ_parser *parser, uint64_t offset);
uint64_t occ_read_embedded_zebin(occ_parser *parser, uint64_t offset);
uint64_t occ_read_embedded_archive(occ_parser *parser, uint64_t offset);
uint64_t occ_read_zstd_image(occ_parser *parser, uint64_t offset);

/* Returns the size of the zstd frame at `offset`, or 0 if it is invalid. */
uint64_t occ_measure_zstd_frame(occ_parser *parser, uint64_t offset);

#define OCC_ARCHIVE_MAGIC "!<arch>\n"
#define OCC_SPIRV_MAGIC "\x03\x02\x23\x07"
#define OCC_ZSTD_MAGIC "\x28\xB5\x2F\xFD"

/* Whether the bytes start a fatbin, a bundle or one of LLVM's offload binaries. */
bool occ_is_gpu_container(occ_cursor head);

/* Decodes one raw LZ4 block. False unless it fills `out` exactly. */
bool occ_decode_lz4(occ_cursor block, uint8_t *out, size_t out_size);

/* A section of a host file, in any object format. */
typedef struct {
  occ_cursor name;
  uint64_t offset, size;
  bool is_data; /* initialized, loaded with the program, and not code */
} occ_host_section;

/* Lists the sections that may contain GPU code, and frees `sections` (of occ_host_section). */
void occ_read_host_sections(occ_parser *parser, occ_buffer *sections);
