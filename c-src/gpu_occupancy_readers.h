/* Reads each kernel's resource usage from build logs and compiled GPU code.
 *
 * The library does no I/O and has no global state. Create a reader, pass it any number of logs and
 * binaries, call occ_reader_merge, and get the records from occ_reader_findings. One thread may use
 * a reader at a time. All input is untrusted: corrupt data becomes a diagnostic (occ_note), and the
 * rest is still read. No pointer may be NULL unless its comment says so. */
#ifndef GPU_OCCUPANCY_READERS_H
#define GPU_OCCUPANCY_READERS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Marks the functions that a shared library exports. Its build defines OCC_BUILD_SHARED. */
#if defined(_WIN32) && defined(OCC_BUILD_SHARED)
#define OCC_READERS_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define OCC_READERS_API __attribute__((visibility("default")))
#else
#define OCC_READERS_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define OCC_MAX_KERNELS 1000000        /* in one reader, counted before occ_reader_merge */
#define OCC_MAX_NAME_BYTES 1000000     /* one name; a longer one is corrupt */
#define OCC_MAX_TEXT_BYTES 500000000   /* all distinct names together */
#define OCC_MAX_IMAGE_BYTES 1000000000 /* one cubin, code object or bundle, decompressed */
#define OCC_MAX_NESTING 8              /* containers inside containers */
#define OCC_MAX_DEVICES 31             /* added to one reader */
#define OCC_MAX_NOTES_OF_A_KIND 32     /* later ones are dropped */

/* A value or a text that the input does not specify. */
#define OCC_UNSTATED 4294967295

/* After a failure, every call on the reader returns the same status, and only occ_reader_free is
 * useful. The exceptions are marked. */
typedef enum {
  OCC_READ_OK,
  OCC_READ_UNAVAILABLE, /* The source's `copy` failed, and the call had no effect. */
  OCC_READ_TOO_MANY_KERNELS,
  OCC_READ_TOO_MUCH_TEXT,
  OCC_READ_IMAGE_TOO_LARGE,   /* Cleared by the next file, or the merge. */
  OCC_READ_NESTED_TOO_DEEPLY, /* Likewise. */
  OCC_READ_OUT_OF_MEMORY,
  OCC_READ_TOO_MANY_DEVICES
} occ_read_status;

/* Returns a static string such as "out-of-memory", or "unknown" if `status` is out of range. */
OCC_READERS_API const char *occ_read_status_name(occ_read_status status);

/* ---- Results ---- */

typedef enum {
  OCC_ORIGIN_PTXAS,
  OCC_ORIGIN_NVLINK,
  OCC_ORIGIN_CUOBJDUMP,
  OCC_ORIGIN_CUBIN,
  OCC_ORIGIN_AMD_REMARKS,
  OCC_ORIGIN_AMD_METADATA,
  OCC_ORIGIN_ZEBIN,
  OCC_ORIGIN_IGC_WARNING,
  OCC_ORIGIN_NVIDIA_ERROR,
  OCC_ORIGIN_AMD_ERROR,
  OCC_ORIGIN_TRITON_ERROR
} occ_origin;

/* The kind of file that contained a record, in the order in which a build combines them. */
typedef enum {
  OCC_PACKAGING_NONE,
  OCC_PACKAGING_OBJECT,
  OCC_PACKAGING_ARCHIVE,
  OCC_PACKAGING_LINKED
} occ_packaging;

/* One kernel, compiled for one target. Any field after `packaging` may be OCC_UNSTATED. A flag is
 * either 1 or OCC_UNSTATED. */
typedef struct {
  uint32_t file;      /* as passed to occ_reader_start_file */
  uint32_t origin;    /* an occ_origin */
  uint32_t packaging; /* an occ_packaging */
  uint32_t name;      /* mangled; an offset into occ_findings.text */
  uint32_t arch;      /* such as sm_90a, gfx942 or xe-hpc; likewise an offset */
  uint32_t uncertain; /* a flag: the values may belong to another kernel or target */
  uint32_t loaded_by; /* bit N is set if device N of occ_reader_add_device loads this code */
  uint32_t copies;    /* the count of identical records in the file */

  /* occ_reader_merge derives these, as inputs for the occupancy calculation. */
  uint32_t block_size;        /* where the code allows only one */
  uint32_t charged_registers; /* on AMD, the VGPRs without AGPRs */
  uint32_t charged_agprs;
  uint32_t padded_registers; /* AMD's allocation, where it exceeds the registers in use */

  /* These are flags. The `may_` ones are for logs, which report less than cubins. */
  uint32_t has_spills;
  uint32_t has_stack;
  uint32_t may_use_tensor_memory;
  uint32_t may_reallocate_registers;
  uint32_t arch_specific; /* the target is one such as sm_90a */
  uint32_t uses_tensor_memory;
  uint32_t reallocates_registers;
  uint32_t grid_in_clusters;
  uint32_t is_triton;

  /* The input reports the rest. */
  uint32_t registers;      /* per thread; on AMD with AGPRs, unless registers_exclude_agprs */
  uint32_t static_shared;  /* bytes per block, without those that the driver reserves */
  uint32_t dynamic_shared; /* bytes per block, from an error */
  uint32_t exceeded_limit; /* the shared memory limit in an error message, in bytes */
  uint32_t barriers;       /* the highest id, plus one */
  uint32_t stack;          /* bytes per thread, as are the next two */
  uint32_t spill_stores;
  uint32_t spill_loads;
  uint32_t callee_spills; /* the part of spill_stores or vgpr_spills in called functions */
  uint32_t max_threads;
  uint32_t required_threads[3];
  uint32_t cluster_dims[3];
  uint32_t agprs;
  uint32_t sgprs;
  uint32_t wave_size;
  uint32_t vgpr_spills; /* a count, as is the next */
  uint32_t sgpr_spills;
  uint32_t allocated_registers; /* the count that AMD's kernel descriptor requests */
  uint32_t compiler_occupancy;  /* LLVM's waves per SIMD */
  uint32_t grf_mode;
  uint32_t sub_group_size;
  uint32_t shared_arguments; /* the count of Intel SLM arguments that are sized at launch */
  uint32_t scratch;          /* bytes per hardware thread on Intel, as is the next */
  uint32_t spill_size;
  uint32_t grf_spills; /* the count in IGC's warning */

  /* cu_mode is 0 or 1 if specified, and the fields after it are flags. */
  uint32_t cu_mode;
  uint32_t registers_exclude_agprs;
  uint32_t unlinked;                    /* the device link may still change the values */
  uint32_t shared_may_include_reserved; /* depends on the target, which is unknown */
} occ_compiled_kernel;

typedef enum {
  OCC_NOTE_DAMAGED,      /* Corrupt data. The text names the structure. */
  OCC_NOTE_CUT_OFF,      /* A kernel's report is truncated. The text is its name, if known. */
  OCC_NOTE_UNTERMINATED, /* The log ends in the named kernel's last line, which may be truncated. */
  OCC_NOTE_UNSUPPORTED,  /* The text names the format. */
  OCC_NOTE_OLD_AMD_CODE, /* Version 2 code objects are not read. */
  OCC_NOTE_PATCH_TOKENS, /* Nor is Intel's format from before zebin. */
  OCC_NOTE_EXTERNAL_CODE, /* The GPU code is in another file, which the text names. */
  OCC_NOTE_INTERLEAVED,   /* Parallel jobs wrote into each other's reports. */
  OCC_NOTE_WRAPPED,       /* There is a line break inside a kernel's name. */
  OCC_NOTE_SYMBOLIC,      /* The named kernel has expressions instead of numbers. */
  OCC_NOTE_BUILD_FAILED,  /* The log contains an error, so kernels may be missing. */
  OCC_NOTE_OTHER_TARGET,  /* Code for the target in the text was not selected. */
  /* The rest describe the file's contents, which can explain why it has no kernels. */
  OCC_NOTE_PTX,
  OCC_NOTE_LTO, /* NVIDIA's link-time code */
  OCC_NOTE_SPIRV,
  OCC_NOTE_BITCODE,
  OCC_NOTE_DEVICE_CODE,   /* compiled GPU code or a report on it, with or without kernels */
  OCC_NOTE_HOST_CODE,     /* an object, program, library or archive */
  OCC_NOTE_UNKNOWN_FORMAT /* not a binary format that this library reads */
} occ_note_kind;

/* Returns a static string such as "cut-off", or "unknown" if `kind` is out of range. */
OCC_READERS_API const char *occ_note_kind_name(occ_note_kind kind);

typedef struct {
  uint64_t kind;     /* an occ_note_kind */
  uint64_t text;     /* an offset into occ_findings.text, or OCC_UNSTATED */
  uint64_t position; /* a log's line, from 1, or a binary's byte offset */
} occ_note;

/* Counts the modules of a device's vendor that have no machine code for the device. */
typedef struct {
  uint32_t compiled; /* those with PTX or SPIR-V that its driver would compile */
  uint32_t missing;  /* those with no usable code */
} occ_code_gaps;

typedef enum {
  OCC_PART_FILE,    /* any format, detected by content */
  OCC_PART_MEMBERS, /* the rest of an archive */
  OCC_PART_SECTION, /* fatbins or offload bundles, with padding between */
  OCC_PART_DATA,    /* other data, in which some may be embedded */
  OCC_PART_SYCL,    /* the same, and Intel's images too */
  OCC_PART_ENTRIES, /* the rest of a fatbin */
  OCC_PART_IMAGE    /* GPU code. These dominate the time, and can be read in parallel. */
} occ_part_kind;

typedef enum { OCC_CODEC_NONE, OCC_CODEC_LZ4, OCC_CODEC_ZSTD, OCC_CODEC_ZLIB } occ_codec;

/* A byte range of a binary that is still to be read. occ_whole_file creates the first one. */
typedef struct {
  uint64_t kind; /* an occ_part_kind */
  uint64_t offset;
  uint64_t size;
  uint64_t codec;         /* an occ_codec */
  uint64_t expanded_size; /* after decompression; at most OCC_MAX_IMAGE_BYTES */
  /* The rest is metadata from its containers, or 0. Pass it on unchanged. */
  uint64_t suffix; /* the letter after the SM number */
  uint64_t intel_config;
  uint64_t loaded_by;
  uint64_t depth;
} occ_part;

/* These point into the reader, and are valid until the next call on it. */
typedef struct {
  const occ_compiled_kernel *kernels;
  size_t kernel_count;
  const char *text; /* NUL-terminated strings, verbatim from the input */
  size_t text_size;
  const occ_note *notes; /* the current file's diagnostics */
  size_t note_count;
  const occ_part *parts; /* found by the last occ_read_part, in file order */
  size_t part_count;
  /* One for each device. They count the current file's fatbins and bundles; after occ_reader_merge,
   * they count the kernels of all files that have no such container. */
  const occ_code_gaps *gaps;
  size_t device_count;
} occ_findings;

/* ---- The reader ---- */

typedef struct occ_reader occ_reader;

/* Returns an empty reader that keeps every target, or NULL if out of memory. */
OCC_READERS_API occ_reader *occ_reader_new(void);

/* Frees the reader and all memory that its results point to. `reader` may be NULL. */
OCC_READERS_API void occ_reader_free(occ_reader *reader);

/* Adds `target` to the targets to keep; code for others is dropped. Call it before reading. sm_90
 * also keeps sm_90a. The reader copies the name. */
OCC_READERS_API occ_read_status occ_reader_keep_target(occ_reader *reader, const char *target);

/* Adds a device, and keeps only the code that some device would load: selected per fatbin or bundle
 * as the vendor's loader does, and otherwise per kernel. Call it before reading, with an
 * `architecture` such as sm_89, gfx1100 or xe-hpc. Devices are numbered from 0 in the order added.
 *
 * If a vendor's targets and devices all have one name, its records with no target get that name. */
OCC_READERS_API occ_read_status occ_reader_add_device(occ_reader *reader, const char *architecture);

/* Clears `notes` and `gaps`, and tags the following records with `file`, which is any number below
 * INT32_MAX. Call it before each file if there are several. */
OCC_READERS_API void occ_reader_start_file(occ_reader *reader, uint32_t file);

/* Adds `count` records from another reader with the same targets and devices to the current file.
 * `text` is that reader's occ_findings.text. Neither reader may have merged yet. */
OCC_READERS_API occ_read_status occ_reader_append(occ_reader *reader,
                                                  const occ_compiled_kernel *kernels, size_t count,
                                                  const char *text);

/* Completes the records. Call it once, after the last file. Linked records replace unlinked ones,
 * missing targets are inferred, and duplicates are removed, both within a file and between an
 * object and an archive or a linked file. */
OCC_READERS_API occ_read_status occ_reader_merge(occ_reader *reader);

/* Returns the results so far. A file's `notes` are valid only until the next file starts. */
OCC_READERS_API occ_findings occ_reader_findings(const occ_reader *reader);

/* ---- Logs ---- */

/* Reads the next `size` bytes of a UTF-8 build log, AMD assembly or cuobjdump listing. Chunks may
 * end at any byte, and are not retained. Set `last` on the final one, which may be empty. */
OCC_READERS_API occ_read_status occ_read_log(occ_reader *reader, const uint8_t *bytes, size_t size,
                                             bool last);

/* ---- Binaries ---- */

/* Returns whether a file that starts with `bytes` may be a binary that this library reads. It needs
 * the first 64 bytes, or all of a shorter file. */
OCC_READERS_API bool occ_is_binary(const uint8_t *bytes, size_t size);

typedef struct {
  /* Decompresses `size` bytes of zstd or zlib into `out`, and returns true if they fill it exactly.
   * If it is NULL, such code is skipped with a diagnostic. The library decodes LZ4 itself. */
  bool (*decompress)(void *context, occ_codec codec, const uint8_t *bytes, size_t size,
                     uint8_t *out, size_t out_size);
  void *context; /* It is passed to `decompress`. */
} occ_binary_options;

/* Returns options without a decompressor. */
OCC_READERS_API occ_binary_options occ_default_binary_options(void);

/* Reads an entire binary from memory. `bytes` is not retained. */
OCC_READERS_API occ_read_status occ_read_binary(occ_reader *reader, const uint8_t *bytes,
                                                size_t size, const occ_binary_options *options);

/* ---- Binaries, a part at a time ---- */

typedef struct {
  /* Copies a range of the current part to `out`, or returns false if it is not yet available. */
  bool (*copy)(void *context, uint64_t offset, size_t size, uint8_t *out);
  void *context; /* It is passed to `copy`. */
} occ_source;

/* Returns the part to start with, for a file of `size` bytes. */
OCC_READERS_API occ_part occ_whole_file(uint64_t size);

/* Reads one part, copying only the bytes that it needs, and lists its nested parts in
 * occ_findings.parts; copy those, and read them next. After OCC_READ_UNAVAILABLE, load the bytes
 * and retry, so a source can be asynchronous. LZ4 is decoded here. Decode zstd and zlib yourself,
 * and pass the result as a separate source, with the same part except for its range and codec. */
OCC_READERS_API occ_read_status occ_read_part(occ_reader *reader, const occ_source *source,
                                              const occ_part *part);

#ifdef __cplusplus
}
#endif

#endif
