#include "msgpack.h"

static uint64_t take_big_endian(occ_cursor *data, unsigned width) {
  occ_cursor bytes = occ_take_bytes(data, width);
  uint64_t value = 0;
  for (unsigned i = 0; i < width; i++) value = value << 8 | occ_peek_u8(bytes, i);
  return value;
}

static occ_msgpack_value make_value(occ_msgpack_type type, uint64_t number) {
  return (occ_msgpack_value){type, number, occ_wrap_string("")};
}

static occ_msgpack_value take_payload(occ_msgpack_type type, occ_cursor *data, uint64_t size) {
  return (occ_msgpack_value){type, 0, occ_take_bytes(data, size)};
}

occ_msgpack_value occ_unpack_value(occ_cursor *data) {
  unsigned tag = occ_peek_u8(occ_take_bytes(data, 1), 0);
  if (tag < 0x80) return make_value(OCC_MSGPACK_NUMBER, tag);
  if (tag < 0x90) return make_value(OCC_MSGPACK_MAP, tag - 0x80);
  if (tag < 0xa0) return make_value(OCC_MSGPACK_ARRAY, tag - 0x90);
  if (tag < 0xc0) return take_payload(OCC_MSGPACK_STRING, data, tag - 0xa0);
  if (tag < 0xc2) return make_value(OCC_MSGPACK_OTHER, 0); /* nil */
  if (tag < 0xc4) return make_value(OCC_MSGPACK_NUMBER, tag - 0xc2);
  /* Binary data, extensions and floats. */
  if (tag < 0xc7)
    return take_payload(OCC_MSGPACK_OTHER, data, take_big_endian(data, 1U << (tag - 0xc4)));
  if (tag < 0xca)
    return take_payload(OCC_MSGPACK_OTHER, data, take_big_endian(data, 1U << (tag - 0xc7)) + 1);
  if (tag < 0xcc) return take_payload(OCC_MSGPACK_OTHER, data, 4U << (tag - 0xca));
  /* Unsigned, then signed, integers of 1, 2, 4 and 8 bytes. */
  if (tag < 0xd4) return make_value(OCC_MSGPACK_NUMBER, take_big_endian(data, 1U << (tag & 3)));
  if (tag < 0xd9) return take_payload(OCC_MSGPACK_OTHER, data, (1U << (tag - 0xd4)) + 1);
  if (tag < 0xdc)
    return take_payload(OCC_MSGPACK_STRING, data, take_big_endian(data, 1U << (tag - 0xd9)));
  if (tag < 0xde) return make_value(OCC_MSGPACK_ARRAY, take_big_endian(data, 2U << (tag - 0xdc)));
  if (tag < 0xe0) return make_value(OCC_MSGPACK_MAP, take_big_endian(data, 2U << (tag - 0xde)));
  return make_value(OCC_MSGPACK_OTHER, 0); /* a small negative number */
}

static uint64_t count_children(occ_msgpack_value value) {
  return value.type == OCC_MSGPACK_MAP     ? 2 * value.number
         : value.type == OCC_MSGPACK_ARRAY ? value.number
                                           : 0;
}

/* Counts the remaining values instead of recursing, so nesting cannot overflow the stack. */
void occ_skip_children(occ_cursor *data, occ_msgpack_value value) {
  for (uint64_t remaining = count_children(value); remaining && !data->failed; remaining--)
    remaining += count_children(occ_unpack_value(data));
}
