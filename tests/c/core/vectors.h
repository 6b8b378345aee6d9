/* Reads the CSV files of tests/data, a row at a time. Run the tests from the repository root. */
#ifndef VECTORS_H
#define VECTORS_H

#include "../../../c-src/gpu_occupancy.h"
#include "../check.h"

#include <stdio.h>

enum { MAX_LINE = 512, MAX_COLUMNS = 40 };

typedef struct {
  char text[MAX_LINE];
  const char *cells[MAX_COLUMNS];
  int count;
} csv_line;

typedef struct {
  FILE *pipe;
  csv_line header, row;
  char context[MAX_LINE];
  int remaining_rows;
} vectors;

/* name is a path under tests/data. The test fails unless the file has exactly `rows` rows. */
void open_vectors(vectors *file, const char *name, int rows);
/* Closes the file after its last row. */
bool read_next_row(vectors *file);

/* NULL if the file has no such column. */
const char *get_cell(const vectors *file, const char *column);
/* OCC_NONE if the cell is empty or the file has no such column. */
int64_t get_number(const vectors *file, const char *column);

occ_device find_device(const char *name);
/* The row's architecture. */
const occ_device *get_row_device(const vectors *file);
/* The kernel that the input columns of an NVIDIA or Hopper file describe. */
occ_kernel create_row_kernel(const vectors *file);

occ_kernel create_kernel(int64_t threads, int64_t registers, int64_t static_shared);
occ_result compute_result(const occ_device *device, const occ_kernel *kernel);

#endif
