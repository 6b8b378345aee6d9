/* AMD's metadata as YAML: at the end of assembly, and as llvm-readelf or llvm-readobj print it.
 * Tools write block style, which may have line prefixes or no indentation. Hand-written assembly
 * also uses flow style. */
#include "../amd_metadata.h"
#include "log.h"

static uint32_t parse_scalar(occ_cursor value) {
  return occ_is_text(value, "true") ? 1 : occ_is_text(value, "false") ? 0 : occ_parse_number(value);
}

static occ_cursor unquote_scalar(occ_cursor value) {
  occ_skip_text(&value, "!str "); /* a name such as "n" would be a boolean without it */
  if (occ_skip_text(&value, "'")) return occ_slice_before(value, '\'');
  if (occ_skip_text(&value, "\"")) return occ_slice_before(value, '"');
  return occ_slice(value, 0, value.size - occ_find_text(value, " #").size);
}

static void set_key(occ_log *log, occ_cursor key, occ_cursor value) {
  occ_amd_listing *listing = &log->stream->listing;
  occ_compiled_kernel *kernel = occ_get_last_amd_kernel(&listing->kernels);
  listing->remaining_axes = occ_is_text(key, ".reqd_workgroup_size") ? 3 : 0;
  if (!kernel) return;
  if (occ_is_text(key, ".name"))
    kernel->name = occ_intern_text(log->reader, unquote_scalar(value));
  else if (!log->is_unterminated)
    occ_amd_set_field(kernel, key, parse_scalar(unquote_scalar(value)));
}

static void add_required_axis(occ_amd_listing *listing, occ_cursor number) {
  occ_compiled_kernel *kernel = occ_get_last_amd_kernel(&listing->kernels);
  if (kernel && listing->remaining_axes)
    kernel->required_threads[3 - listing->remaining_axes--] = occ_parse_number(number);
}

/* ---- Flow style ---- */

static occ_cursor take_flow_scalar(occ_cursor *text) {
  occ_skip_text(text, " ");
  uint8_t quote = occ_peek_u8(*text, 0);
  size_t length = 0;
  if (quote == '\'' || quote == '"')
    length = 1 + occ_slice_before(occ_slice_from(*text, 1), quote).size;
  for (; length < text->size; length++) {
    uint8_t byte = occ_peek_u8(*text, length);
    if (byte && strchr("{}[],:#", byte)) break;
  }
  occ_cursor value = occ_take_bytes(text, length);
  return occ_ends_with(value, " ") ? occ_slice(value, 0, length - 1) : value;
}

/* Reads until the line ends, or the outermost bracket closes. */
static void read_flow_style(occ_log *log, occ_cursor text) {
  occ_amd_listing *listing = &log->stream->listing;
  do {
    occ_cursor token = take_flow_scalar(&text);
    uint8_t separator = occ_peek_u8(occ_take_bytes(&text, 1), 0);
    if (separator == ':' && listing->flow_depth == listing->kernel_depth)
      set_key(log, unquote_scalar(token), take_flow_scalar(&text));
    else if (token.size && listing->flow_depth == listing->kernel_depth + 1)
      add_required_axis(listing, token);
    if (separator == '#') return;
    if (separator == '{' || separator == '[') listing->flow_depth++;
    if (separator == '{' && listing->flow_depth == listing->kernel_depth)
      occ_append_amd_kernel(log, &listing->kernels);
    if ((separator == '}' || separator == ']') && listing->flow_depth) listing->flow_depth--;
  } while (text.size && listing->flow_depth);
}

static bool is_flow_start(occ_cursor text) {
  return occ_peek_u8(text, 0) == '{' || occ_peek_u8(text, 0) == '[';
}

/* ---- Block style ---- */

/* Counts the whitespace and dashes before the key or brace, which no line prefix changes. */
static size_t measure_indent(occ_cursor raw_line) {
  size_t indent = 0;
  for (size_t i = 0; i < raw_line.size; i++) {
    uint8_t byte = occ_peek_u8(raw_line, i);
    if ((byte == '.' || byte == '{') && indent) break;
    indent = byte == ' ' || byte == '\t' || byte == '-' ? indent + 1 : 0;
  }
  return indent;
}

/* Arguments have a .name too. They end at an outdent or, without indentation, at a kernel's key. */
static bool is_in_arguments(const occ_log *log, occ_cursor key) {
  occ_amd_listing *listing = &log->stream->listing;
  occ_compiled_kernel probe;
  if (!listing->in_arguments) return false;
  size_t indent = measure_indent(log->raw_line);
  if (!listing->argument_indent) listing->argument_indent = indent;
  bool is_outdented =
      indent <= listing->kernel_indent && listing->kernel_indent < listing->argument_indent;
  listing->in_arguments =
      !is_outdented && !occ_amd_set_field(&probe, key, 0) && !occ_is_text(key, ".args");
  return listing->in_arguments;
}

static void read_key(occ_log *log, occ_cursor key, occ_cursor value, bool starts_item) {
  occ_amd_listing *listing = &log->stream->listing;
  listing->remaining_axes = listing->kernel_depth = 0;
  starts_item |= listing->expects_item;
  listing->expects_item = false;
  if (is_in_arguments(log, key)) return;
  if (starts_item) {
    occ_append_amd_kernel(log, &listing->kernels);
    listing->kernel_indent = measure_indent(log->raw_line);
  }
  set_key(log, key, value);
  if (is_flow_start(value)) {
    read_flow_style(log, value);
  } else if (occ_is_text(key, ".args")) {
    /* If this key aligns with the kernel's first, the indentation is intact. */
    bool is_aligned = !starts_item && measure_indent(log->raw_line) == listing->kernel_indent;
    listing->in_arguments = true;
    listing->argument_indent = is_aligned ? listing->kernel_indent + 1 : 0;
  }
}

/* An item in braces is either an argument or a kernel. */
static void read_flow_item(occ_log *log, occ_cursor text) {
  occ_amd_listing *listing = &log->stream->listing;
  listing->remaining_axes = 0;
  listing->kernel_depth = !is_in_arguments(log, occ_wrap_string(""));
  read_flow_style(log, text);
}

void occ_on_amd_kernels(occ_log *log, occ_cursor rest) {
  occ_amd_listing *listing = &log->stream->listing;
  if (listing->in_metadata) occ_end_metadata(log, listing, true);
  listing->in_metadata = true;
  listing->in_arguments = false;
  log->listings_in_metadata++;
  occ_log_diagnostic(log, OCC_NOTE_DEVICE_CODE, OCC_UNSTATED);
  occ_skip_text(&rest, " ");
  listing->kernel_depth = 2; /* a map in a list */
  if (is_flow_start(rest)) read_flow_style(log, rest);
}

static bool is_end_marker(occ_cursor text) {
  return occ_is_text(text, "...") || occ_is_text(text, ".end_amdgpu_metadata");
}

/* Reads YAML from a token of the line on. Returns false if `text` does not start any. */
static bool read_yaml(occ_log *log, occ_cursor prefix, occ_cursor text) {
  bool starts_item = occ_skip_text(&text, "- ");
  occ_cursor key = occ_slice_name(text), value = occ_slice_from(text, key.size);
  occ_skip_text(&value, " ");
  bool is_key = occ_skip_text(&value, ":") &&
                (occ_peek_u8(key, 0) == '.' || occ_is_text(key, "amdhsa.target"));
  bool is_number = starts_item && occ_is_set(occ_parse_number(text));
  bool is_flow_item = starts_item && occ_peek_u8(text, 0) == '{';
  if (!(is_key || is_end_marker(text) || is_number || is_flow_item) ||
      !occ_select_stream(log, prefix))
    return false;

  occ_amd_listing *listing = &log->stream->listing;
  occ_skip_text(&value, " ");
  if (!listing->in_metadata) return false;
  if (is_end_marker(text)) {
    occ_end_metadata(log, listing, false);
  } else if (is_number) {
    add_required_axis(listing, text);
  } else if (is_flow_item) {
    read_flow_item(log, text);
  } else if (occ_peek_u8(key, 0) == '.') {
    read_key(log, key, value, starts_item);
  } else if (!log->is_unterminated) {
    listing->arch = occ_intern_amd_target(log->reader, value);
    occ_end_metadata(log, listing, false);
  }
  return true;
}

bool occ_read_metadata_line(occ_log *log, occ_cursor line) {
  enum { MAX_PREFIX_BYTES = 200 };
  /* Docker's prefix starts with # like a comment, but a digit follows it. */
  bool is_hash_comment = occ_peek_u8(line, 0) == '#' && !occ_is_digit(occ_peek_u8(line, 1));
  if (is_hash_comment || occ_starts_with(line, "//") || occ_starts_with(line, ";")) return true;
  if (occ_is_text(line, "-")) {
    log->stream->listing.expects_item = true;
    return true;
  }
  if (log->stream->listing.flow_depth && !is_end_marker(line)) {
    read_flow_style(log, line);
    return true;
  }
  for (size_t start = 0; start < occ_min(line.size, MAX_PREFIX_BYTES); start++) {
    uint8_t previous = start ? occ_peek_u8(line, start - 1) : ' ';
    if ((previous == ' ' || previous == '>') &&
        read_yaml(log, occ_slice(line, 0, start), occ_slice_from(line, start)))
      return true;
  }
  return false;
}
