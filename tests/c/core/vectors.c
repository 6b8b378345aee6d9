#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier): declares popen. */
#include "vectors.h"

#include <stdlib.h>
#include <string.h>

static bool read_line(vectors *file, csv_line *line) {
  if (!fgets(line->text, MAX_LINE, file->pipe)) return false;
  line->text[strcspn(line->text, "\n")] = '\0';
  memcpy(file->context, line->text, MAX_LINE);
  line->count = 0;
  for (char *position = line->text; position && line->count < MAX_COLUMNS;) {
    line->cells[line->count++] = position;
    position = strchr(position, ',');
    if (position) *position++ = '\0';
  }
  return true;
}

void open_vectors(vectors *file, const char *name, int rows) {
  char command[MAX_LINE];
  (void)snprintf(command, sizeof command, "gzip -dc tests/data/%s.csv.gz", name);
  *file = (vectors){.pipe = popen(command, "r"), .remaining_rows = rows};
  if (!file->pipe || !read_line(file, &file->header)) abort();
  check_context = file->context;
}

bool read_next_row(vectors *file) {
  if (read_line(file, &file->row)) {
    file->remaining_rows--;
    return true;
  }
  check_context = NULL;
  CHECK_EQUAL(pclose(file->pipe), 0);
  CHECK_EQUAL(file->remaining_rows, 0);
  return false;
}

const char *get_cell(const vectors *file, const char *column) {
  for (int i = 0; i < file->header.count; i++)
    if (!strcmp(file->header.cells[i], column)) return file->row.cells[i];
  return NULL;
}

int64_t get_number(const vectors *file, const char *column) {
  const char *text = get_cell(file, column);
  return text && *text ? strtoll(text, NULL, 10) : OCC_NONE;
}

occ_device find_device(const char *name) {
  occ_device device;
  if (occ_find_device(name, &device, NULL)) abort();
  return device;
}

/* Rows are grouped by architecture, and a lookup costs far more than a calculation. */
const occ_device *get_row_device(const vectors *file) {
  static char name[MAX_LINE];
  static occ_device device;
  const char *arch = get_cell(file, "arch");
  if (strcmp(arch, name) != 0) device = find_device(arch);
  (void)snprintf(name, sizeof name, "%s", arch);
  return &device;
}

occ_kernel create_row_kernel(const vectors *file) {
  occ_kernel kernel = create_kernel(get_number(file, "block_size"), get_number(file, "registers"),
                                    get_number(file, "static_shared"));
  kernel.dynamic_shared = get_number(file, "dynamic_shared");
  kernel.dynamic_shared_per_thread = get_number(file, "dynamic_shared_per_thread");
  kernel.opt_in = get_number(file, "opt_in");
  kernel.carveout = get_number(file, "carveout");
  kernel.barriers = get_number(file, "barriers");
  kernel.max_threads = get_number(file, "block_size_limit");
  kernel.cluster_size[0] = get_number(file, "cluster_size");
  return kernel;
}

occ_kernel create_kernel(int64_t threads, int64_t registers, int64_t static_shared) {
  occ_kernel kernel = occ_default_kernel();
  kernel.block_size[0] = threads;
  kernel.registers = registers;
  kernel.static_shared = static_shared;
  return kernel;
}

occ_result compute_result(const occ_device *device, const occ_kernel *kernel) {
  occ_result result = {0};
  CHECK_EQUAL(occ_occupancy(device, kernel, &result), OCC_STATUS_OK);
  return result;
}
