#include "reader.h"

occ_reader *occ_reader_new(void) {
  return calloc(1, sizeof(occ_reader));
}

void occ_reader_free(occ_reader *reader) {
  if (!reader) return;
  if (reader->log) reader->free_log(reader);
  occ_map_free(&reader->texts);
  occ_buffer_free(&reader->kernels);
  occ_buffer_free(&reader->notes);
  occ_buffer_free(&reader->parts);
  occ_buffer_free(&reader->targets);
  free(reader);
}

void occ_reader_start_file(occ_reader *reader, uint32_t file) {
  occ_clear_file_state(reader);
  if (reader->log) reader->free_log(reader);
  reader->file = file;
  reader->packaging = OCC_PACKAGING_NONE;
  reader->notes.size = 0;
}

occ_findings occ_reader_findings(const occ_reader *reader) {
  return (occ_findings){
      .kernels = OCC_ITEMS(occ_compiled_kernel, reader->kernels),
      .kernel_count = OCC_ITEM_COUNT(occ_compiled_kernel, reader->kernels),
      .text = OCC_ITEMS(char, reader->texts.keys),
      .text_size = reader->texts.keys.size,
      .notes = OCC_ITEMS(occ_note, reader->notes),
      .note_count = OCC_ITEM_COUNT(occ_note, reader->notes),
      .parts = OCC_ITEMS(occ_part, reader->parts),
      .part_count = OCC_ITEM_COUNT(occ_part, reader->parts),
      .gaps = reader->gaps,
      .device_count = reader->device_count,
  };
}

void occ_reader_fail(occ_reader *reader, occ_read_status status) {
  if (reader->status == OCC_READ_OK) reader->status = status;
}

void occ_clear_file_state(occ_reader *reader) {
  if (reader->status == OCC_READ_IMAGE_TOO_LARGE || reader->status == OCC_READ_NESTED_TOO_DEEPLY)
    reader->status = OCC_READ_OK;
  memset(reader->gaps, 0, sizeof reader->gaps);
}

void occ_map_put(occ_reader *reader, occ_map *map, occ_cursor key, uint32_t value) {
  occ_map_entry *entry = occ_map_add(map, key, value);
  if (occ_check_alloc(reader, entry)) entry->value = value;
}

uint32_t occ_intern_text(occ_reader *reader, occ_cursor text) {
  if (!text.size || reader->status) return OCC_UNSTATED;
  const occ_map_entry *entry = occ_map_add(&reader->texts, text, 0);
  if (reader->texts.keys.size > OCC_MAX_TEXT_BYTES) occ_reader_fail(reader, OCC_READ_TOO_MUCH_TEXT);
  return occ_check_alloc(reader, entry) ? entry->key : OCC_UNSTATED;
}

uint32_t occ_intern_string(occ_reader *reader, const char *text) {
  return text ? occ_intern_text(reader, occ_wrap_string(text)) : OCC_UNSTATED;
}

occ_cursor occ_get_text(const occ_reader *reader, uint32_t offset) {
  return occ_slice_before(occ_slice_from(occ_wrap_buffer(&reader->texts.keys), offset), 0);
}

occ_compiled_kernel occ_make_record(occ_origin origin) {
  occ_compiled_kernel kernel;
  memset(&kernel, 0xff, sizeof kernel);
  kernel.origin = origin;
  kernel.copies = 1;
  return kernel;
}

void occ_add_diagnostic(occ_reader *reader, occ_note_kind kind, uint32_t text, uint64_t position) {
  bool is_per_position = kind == OCC_NOTE_DAMAGED || kind == OCC_NOTE_CUT_OFF;
  size_t count_of_kind = 0;
  OCC_FOR_EACH(occ_note, note, reader->notes) {
    if (note->kind != kind) continue;
    if (note->text == text && (!is_per_position || note->position == position)) return;
    if (++count_of_kind == OCC_MAX_NOTES_OF_A_KIND) return;
  }
  occ_note note = {kind, text, position};
  OCC_PUSH(reader, &reader->notes, note);
}
