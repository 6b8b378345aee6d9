/* The readers module's exports. An instance holds one reader at a time. */
#include "../readers/reader.h"

#define EXPORT(name) __attribute__((export_name(#name)))

/* Offsets are passed as doubles, which JavaScript handles faster than BigInts. */
__attribute__((import_module("source"), import_name("copy"))) bool
copy_from_source(double offset, size_t size, uint8_t *out);

// NOLINTNEXTLINE(bugprone-reserved-identifier): the C++ ABI's name
char *__cxa_demangle(const char *name, char *out, size_t *size, int *status);

static occ_reader *reader;

EXPORT(allocateMemory) void *allocate_memory(size_t size) {
  return malloc(size);
}

EXPORT(freeMemory) void free_memory(void *memory) {
  free(memory);
}

EXPORT(resetReader) bool reset_reader(void) {
  occ_reader_free(reader);
  reader = occ_reader_new();
  return reader;
}

EXPORT(keepTarget) occ_read_status keep_target(const char *target) {
  return occ_reader_keep_target(reader, target);
}

EXPORT(addDevice) occ_read_status add_device(const char *architecture) {
  return occ_reader_add_device(reader, architecture);
}

EXPORT(isBinary) bool is_binary(const uint8_t *bytes, size_t size) {
  return occ_is_binary(bytes, size);
}

EXPORT(startFile) void start_file(uint32_t file) {
  occ_reader_start_file(reader, file);
}

EXPORT(readLog) occ_read_status read_log(const uint8_t *bytes, size_t size, bool last) {
  return occ_read_log(reader, bytes, size, last);
}

static bool copy_bytes(void *context, uint64_t offset, size_t size, uint8_t *out) {
  (void)context;
  return copy_from_source((double)offset, size, out);
}

EXPORT(readPart) occ_read_status read_part(const occ_part *part) {
  return occ_read_part(reader, &(occ_source){copy_bytes, NULL}, part);
}

/* `start` is the part offset of bytes[0]. */
EXPORT(readDecompressedPart)
occ_read_status read_decompressed_part(const occ_part *part, const uint8_t *bytes, double start) {
  occ_memory_range range = {bytes, (uint64_t)start};
  return occ_read_part(reader, &(occ_source){occ_copy_from_memory, &range}, part);
}

EXPORT(appendKernels)
occ_read_status append_kernels(const occ_compiled_kernel *kernels, size_t count, const char *text) {
  return occ_reader_append(reader, kernels, count, text);
}

EXPORT(mergeKernels) occ_read_status merge_kernels(void) {
  return occ_reader_merge(reader);
}

/* Exports the address and the length of a list in occ_findings. */
#define EXPORT_LIST(list, length)                                                                  \
  EXPORT(list) const void *get_##list(void) {                                                      \
    return occ_reader_findings(reader).list;                                                       \
  }                                                                                                \
  EXPORT(list##Length) size_t count_##list(void) {                                                 \
    return occ_reader_findings(reader).length;                                                     \
  }

EXPORT_LIST(kernels, kernel_count)
EXPORT_LIST(text, text_size)
EXPORT_LIST(notes, note_count)
EXPORT_LIST(parts, part_count)
EXPORT_LIST(gaps, device_count)

/* A short name can make the demangler take exponential time in little memory. It writes its output
 * through memcpy, which the linker redirects here, so the copies are counted. */
enum { MAX_DEMANGLER_COPIES = 1000000 };
static uint32_t remaining_copies; /* 0 for no limit */

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names
void *__real_memcpy(void *to, const void *from, size_t size);

void *__wrap_memcpy(void *to, const void *from, size_t size) {
  if (remaining_copies && !--remaining_copies) __builtin_trap();
  return __real_memcpy(to, from, size);
}
// NOLINTEND(bugprone-reserved-identifier)

/* Returns a string for the caller to free, or NULL if `name` is not mangled. Traps if it exceeds
 * the stack or copy limit, after which the instance is unusable. */
EXPORT(demangleName) char *demangle_name(const char *name) {
  remaining_copies = MAX_DEMANGLER_COPIES;
  char *text = __cxa_demangle(name, NULL, NULL, NULL);
  remaining_copies = 0;
  return text;
}
