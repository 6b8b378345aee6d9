/* Every log and binary in the corpus gives its expected records, in any chunk size. */
#include "../check.h"
#include "harness.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECTED ".expected.json"

typedef struct {
  uint8_t *bytes; /* NUL-terminated */
  size_t size;
} file_data;

static file_data load_file(const char *path) {
  FILE *file = fopen(path, "rb");
  if (!file) abort();
  fseek(file, 0, SEEK_END);
  file_data data = {.size = (size_t)ftell(file)};
  rewind(file);
  data.bytes = calloc(data.size + 1, 1);
  if (fread(data.bytes, 1, data.size, file) != data.size) abort();
  fclose(file);
  /* Decoding is the caller's job. The one UTF-16 log holds only ASCII. */
  if (data.bytes[0] == 0xff) {
    data.size = data.size / 2 - 1;
    for (size_t i = 0; i < data.size; i++) data.bytes[i] = data.bytes[2 * i + 2];
  }
  return data;
}

/* `variant` is a log's chunk size, or nonzero to retry a binary's parts. 0 is the default mode. */
static occ_reader *read_file(const char *path, file_data file, size_t variant) {
  occ_reader *reader = occ_reader_new();
  CHECK_EQUAL(strstr(path, "/binary/")
                  ? feed_binary(reader, file.bytes, file.size, variant)
                  : feed_log(reader, file.bytes, file.size, variant ? variant : SIZE_MAX),
              OCC_READ_OK);
  return reader;
}

static void for_each_file(void (*check)(const char *path, file_data file, file_data expected)) {
  glob_t result;
  glob("tests/data/corpus/*/*" EXPECTED, 0, NULL, &result);
  glob("tests/data/corpus/*/*/*" EXPECTED, GLOB_APPEND, NULL, &result);
  CHECK_EQUAL(result.gl_pathc, 96);
  for (size_t i = 0; i < result.gl_pathc; i++) {
    char *path = result.gl_pathv[i];
    file_data expected = load_file(path);
    path[strlen(path) - strlen(EXPECTED)] = '\0';
    file_data file = load_file(path);
    check_context = path;
    check(path, file, expected);
    free(file.bytes);
    free(expected.bytes);
  }
  check_context = NULL;
  globfree(&result);
}

/* Returns the start of the value of `key` in a line of an expected file, or NULL. */
static const char *find_value(const char *line, const char *key) {
  char pattern[64];
  snprintf(pattern, sizeof pattern, "\"%s\": ", key);
  const char *result = strstr(line, pattern);
  return result ? result + strlen(pattern) : NULL;
}

static bool has_text(const char *line, const char *key, occ_findings result, uint32_t offset) {
  const char *value = find_value(line, key);
  if (offset == OCC_UNSTATED) return *value == 'n';
  size_t length = strlen(result.text + offset);
  return !strncmp(value + 1, result.text + offset, length) && value[length + 1] == '"';
}

static bool has_values(const char *line, const char *key, const uint32_t *values, size_t count) {
  char *value = (char *)find_value(line, key);
  if (!value) return values[0] == OCC_UNSTATED;
  if (*value == 't' || *value == 'f') return values[0] == (*value == 't');
  for (size_t i = 0; i < count; i++)
    if (strtoul(value + (count > 1), &value, 10) != values[i]) return false;
  return true;
}

static bool matches_record(const char *line, occ_findings result,
                           const occ_compiled_kernel *kernel) {
#define HAS(field) has_values(line, #field, (const void *)&kernel->field, sizeof kernel->field / 4)
  return has_text(line, "name", result, kernel->name) &&
         has_text(line, "arch", result, kernel->arch) && HAS(registers) && HAS(static_shared) &&
         HAS(barriers) && HAS(stack) && HAS(spill_stores) && HAS(spill_loads) && HAS(max_threads) &&
         HAS(required_threads) && HAS(cluster_dims) && HAS(agprs) && HAS(sgprs) && HAS(wave_size) &&
         HAS(vgpr_spills) && HAS(sgpr_spills) && HAS(allocated_registers) &&
         HAS(compiler_occupancy) && HAS(cu_mode) && HAS(registers_exclude_agprs) && HAS(unlinked) &&
         HAS(shared_may_include_reserved) && HAS(grf_mode) && HAS(sub_group_size) &&
         HAS(shared_arguments) && HAS(scratch);
}

static void check_records(const char *path, file_data file, file_data expected) {
  occ_reader *reader = read_file(path, file, 0);
  CHECK_EQUAL(occ_reader_merge(reader), OCC_READ_OK);
  occ_findings result = occ_reader_findings(reader);
  size_t expected_count = 0, match_count = 0, uncertain_count = 0;
  for (char *line = strtok((char *)expected.bytes, "\n"); line; line = strtok(NULL, "\n")) {
    if (!strchr(line, '{')) continue;
    expected_count++;
    for (size_t i = 0; i < result.kernel_count; i++)
      match_count += result.kernels[i].uncertain == OCC_UNSTATED &&
                     matches_record(line, result, &result.kernels[i]);
  }
  for (size_t i = 0; i < result.kernel_count; i++)
    uncertain_count += result.kernels[i].uncertain == 1;
  CHECK_EQUAL(match_count, result.kernel_count - uncertain_count);
  if (strstr(path, "/ambiguous/"))
    CHECK(match_count && uncertain_count);
  else
    CHECK_EQUAL(match_count, expected_count);
  for (size_t i = 0; i < result.note_count; i++) CHECK(result.notes[i].kind != OCC_NOTE_DAMAGED);
  occ_reader_free(reader);
}

TEST(corpus_gives_its_expected_records) {
  for_each_file(check_records);
}

static uint64_t digest_file(const char *path, file_data file, size_t variant) {
  occ_reader *reader = read_file(path, file, variant);
  uint64_t digest = merge_and_digest(reader);
  occ_reader_free(reader);
  return digest;
}

static void check_chunking(const char *path, file_data file, file_data expected) {
  (void)expected;
  CHECK(digest_file(path, file, 1) == digest_file(path, file, 0));
  CHECK(digest_file(path, file, 61) == digest_file(path, file, 0));
}

TEST(chunk_size_and_retries_do_not_change_the_results) {
  for_each_file(check_chunking);
}

/* Each prefix is copied, so that the sanitizer detects a read past its end. */
static void check_truncations(const char *path, file_data file, file_data expected) {
  (void)expected;
  for (size_t size = 1; size < file.size; size += file.size / 40 + 1) {
    file_data truncated = {memcpy(malloc(size), file.bytes, size), size};
    digest_file(path, truncated, 0);
    free(truncated.bytes);
  }
}

TEST(truncated_files_are_read_without_failure) {
  for_each_file(check_truncations);
}

static void check_in_memory(const char *path, file_data file, file_data expected) {
  (void)expected;
  if (!strstr(path, "/binary/")) return;
  occ_reader *in_memory = occ_reader_new(), *in_parts = read_file(path, file, 0);
  CHECK_EQUAL(feed_in_memory(in_memory, file.bytes, file.size), OCC_READ_OK);
  CHECK(occ_is_binary(file.bytes, file.size));
  /* Diagnostics inside decompressed code differ in position, so start a new file to clear them. */
  occ_reader_start_file(in_memory, 1);
  occ_reader_start_file(in_parts, 1);
  CHECK(merge_and_digest(in_memory) == merge_and_digest(in_parts));
  occ_reader_free(in_memory);
  occ_reader_free(in_parts);
}

TEST(a_binary_in_memory_reads_as_it_does_in_parts) {
  for_each_file(check_in_memory);
}

TEST(compressed_code_gives_a_diagnostic_without_a_decompressor) {
  file_data file = load_file("tests/data/corpus/amd/binary/clang22-compressed-v3.hipfb");
  occ_reader *reader = occ_reader_new();
  occ_binary_options options = occ_default_binary_options();
  CHECK(!strcmp(occ_read_status_name(occ_read_binary(reader, file.bytes, file.size, &options)),
                "ok"));
  occ_findings result = occ_reader_findings(reader);
  CHECK_EQUAL(result.note_count, 1);
  CHECK(!strcmp(occ_note_kind_name((occ_note_kind)result.notes[0].kind), "unsupported"));
  occ_reader_free(reader);
  free(file.bytes);
}
