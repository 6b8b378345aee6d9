/* The state of a log that is being read, and the handlers of its patterns. */
#pragma once

#include "../selection.h"
#include "line.h"

enum { OCC_MAX_OPEN_REPORTS = 16, OCC_MAX_STREAMS = 64 };

/* Kernels whose reports have begun and not ended. More than one means that jobs are interleaved. */
typedef struct {
  occ_compiled_kernel kernels[OCC_MAX_OPEN_REPORTS]; /* the latest last */
  uint32_t count;
  uint32_t evicted_count; /* open reports that no longer fit in `kernels` */
  bool is_interleaved;    /* from the first overlap until all have ended */
} occ_open_reports;

/* AMD's YAML metadata, and the assembler directives that come before it. */
typedef struct {
  bool in_metadata, in_arguments;
  bool expects_item; /* after a dash on a line of its own */
  size_t kernel_indent, argument_indent;
  uint32_t flow_depth;   /* the count of open brackets and braces */
  uint32_t kernel_depth; /* the flow_depth of a kernel's keys */
  uint32_t remaining_axes;
  uint32_t arch;
  occ_buffer kernels;       /* of occ_compiled_kernel, waiting for the target that follows them */
  occ_buffer descriptors;   /* of occ_compiled_kernel, with the directives' values */
  occ_map descriptor_names; /* to indices in `descriptors` */
  /* The current function's spill bytes, and the maximum over its callees. */
  uint32_t local_spills, callee_spills;
  uint32_t function;       /* the current function's name */
  occ_map function_spills; /* from a spilling function's name to the sum of the two */
} occ_amd_listing;

/* A function's stack frame, in bytes. */
typedef struct {
  uint32_t size, spill_stores, spill_loads;
} occ_frame;

/* One job's position in ptxas's reports on device functions. */
typedef struct {
  uint32_t unit, last_kernel; /* indices in occ_callees.units and the reader's kernels */
  bool is_in_function, has_stack_warning;
  occ_frame function;
} occ_call_state;

/* The device functions of the entire log. */
typedef struct {
  occ_buffer units, kernels;
  occ_buffer frames;      /* of occ_frame: the separately compiled functions */
  occ_map frames_by_size; /* to the index of the frame with the most spills */
  occ_frame min_spilling_frame;
  occ_map kernel_frames; /* from a kernel's name to its frame's size */
  bool has_compile_times, has_link_reports;
} occ_callees;

/* One job's output: an MSBuild project or a Docker step. */
typedef struct {
  uint64_t id, last_line;
  occ_open_reports ptxas, nvlink, remarks;
  bool expects_kernel_frame;        /* and not a device function's */
  occ_compiled_kernel orphan_frame; /* for a "Used" line whose header is missing */
  occ_call_state calls;
  bool was_interleaved;
  uint32_t dump_arch, dump_name;
  occ_amd_listing listing;
} occ_stream;

typedef struct occ_log {
  occ_reader *reader;
  uint64_t line_number;
  bool after_carriage_return;
  bool is_unterminated; /* so its last number may be truncated */
  occ_cursor raw_line, prefix;
  occ_buffer partial_line, normalized_line;
  uint64_t last_project;
  uint32_t listings_in_metadata;
  occ_callees callees;
  occ_stream *stream; /* the current line's */
  occ_stream *streams[OCC_MAX_STREAMS];
} occ_log;

/* Adds a diagnostic at the current line. */
static inline void occ_log_diagnostic(occ_log *log, occ_note_kind kind, uint32_t text) {
  occ_add_diagnostic(log->reader, kind, text, log->line_number);
}

/* ---- streams.c ---- */

/* Stores the MSBuild project number of `line`, since later lines may omit it. */
void occ_track_project(occ_log *log, occ_cursor line);

/* Sets log->stream from the `prefix` before a line's pattern. Returns false if out of memory. */
bool occ_select_stream(occ_log *log, occ_cursor prefix);

/* Closes the stream's open function and metadata, and reports its open kernels as truncated. */
void occ_end_stream(occ_log *log, occ_stream *stream);
void occ_stream_free(occ_stream *stream);

void occ_open_report(occ_log *log, occ_open_reports *reports, occ_origin origin, uint32_t name,
                     uint32_t arch);

/* Returns the last open report, or NULL. */
occ_compiled_kernel *occ_get_last_report(occ_open_reports *reports);

/* Moves the open report at `index` to the end. */
void occ_move_report_last(occ_open_reports *reports, uint32_t index);

/* Closes and returns the last report, or an unset record if none is open. */
occ_compiled_kernel occ_close_report(occ_open_reports *reports, occ_origin origin);

/* ---- callees.c ---- */

/* A device function's report ends when the next report starts. */
void occ_end_function(occ_log *log, occ_stream *stream);

/* These add a record with its callees' spills. `frame` is the kernel's frame size in bytes. */
void occ_add_compiled_kernel(occ_log *log, occ_compiled_kernel *kernel, uint32_t frame,
                             bool has_total_stack);
void occ_add_linked_kernel(occ_log *log, occ_compiled_kernel *kernel);

/* Flags the kernels that await a device link. Call it at the end of the log. */
void occ_mark_unlinked(occ_log *log);

/* ---- Pattern handlers. Each gets the rest of the line. ---- */

typedef void occ_pattern_handler(occ_log *log, occ_cursor rest);

/* ptxas.c */
occ_pattern_handler occ_on_entry_function, occ_on_function_properties, occ_on_stack_frame,
    occ_on_compiled_usage, occ_on_linked_usage;
/* callees.c */
occ_pattern_handler occ_on_unit, occ_on_compile_time, occ_on_unknown_stack;
/* cuobjdump.c */
occ_pattern_handler occ_on_dump_section, occ_on_dump_heading, occ_on_dump_arch,
    occ_on_dump_function, occ_on_dump_usage;
/* amd_remarks.c */
occ_pattern_handler occ_on_remark;
/* amd_listing.c */
occ_pattern_handler occ_on_amd_target, occ_on_amd_directive, occ_on_amd_occupancy,
    occ_on_amd_function, occ_on_amd_spill, occ_on_amd_reference, occ_on_old_amd_code;
/* amd_yaml.c */
occ_pattern_handler occ_on_amd_kernels;
/* errors.c */
occ_pattern_handler occ_on_error, occ_on_error_count, occ_on_build_failure, occ_on_triton_error,
    occ_on_spill_warning;

/* ---- amd_listing.c and amd_yaml.c ---- */

/* Appends an unset record to `kernels`, and returns it; NULL if out of memory. */
occ_compiled_kernel *occ_append_amd_kernel(occ_log *log, occ_buffer *kernels);

/* Returns the last record of `kernels`, or NULL. */
occ_compiled_kernel *occ_get_last_amd_kernel(const occ_buffer *kernels);

/* Reads a line while some stream is inside AMD's metadata. Returns false if it is not metadata. */
bool occ_read_metadata_line(occ_log *log, occ_cursor line);
void occ_end_metadata(occ_log *log, occ_amd_listing *listing, bool is_truncated);
