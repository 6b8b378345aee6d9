#include "collections.h"

bool occ_buffer_reserve(occ_buffer *buffer, size_t extra_size) {
  if (buffer->bytes && extra_size <= buffer->capacity - buffer->size) return true;
  if (!occ_is_in_bounds(buffer->size, extra_size, INT32_MAX)) return false;
  size_t capacity = buffer->size + buffer->size / 2 + extra_size + 64;
  uint8_t *bytes = realloc(buffer->bytes, capacity);
  if (!bytes) return false;
  buffer->bytes = bytes;
  buffer->capacity = capacity;
  return true;
}

bool occ_buffer_append(occ_buffer *buffer, const void *bytes, size_t size) {
  if (!occ_buffer_reserve(buffer, size)) return false;
  if (size) memcpy(buffer->bytes + buffer->size, bytes, size);
  buffer->size += size;
  return true;
}

void occ_buffer_free(occ_buffer *buffer) {
  free(buffer->bytes);
  *buffer = (occ_buffer){0};
}

static uint64_t mix_hash(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
  return hash ^ (hash >> 32);
}

static uint32_t hash_key(occ_cursor key) {
  uint64_t hash = key.size;
  for (; key.size >= 8; occ_take_bytes(&key, 8)) hash = mix_hash(hash, occ_read_u64(&key, 0));
  hash = mix_hash(hash, occ_read_uint(&key, 0, (unsigned)key.size));
  return (uint32_t)mix_hash(hash, 0) | 0x80000000U;
}

/* Returns the slot of `key`, or the empty slot to insert it in. */
static occ_map_entry *find_slot(const occ_map *map, occ_cursor key, uint32_t hash) {
  for (size_t i = hash;; i++) {
    occ_map_entry *slot = &map->slots[i & (map->capacity - 1)];
    if (!slot->hash) return slot;
    if (slot->hash == hash &&
        occ_equals(key, occ_slice(occ_wrap_buffer(&map->keys), slot->key, slot->key_size)))
      return slot;
  }
}

static bool grow_map(occ_map *map) {
  size_t capacity = map->capacity ? map->capacity * 2 : 64;
  occ_map_entry *slots = calloc(capacity, sizeof *slots);
  if (!slots) return false;
  for (size_t i = 0; i < map->capacity; i++) {
    if (!map->slots[i].hash) continue;
    size_t index = map->slots[i].hash;
    while (slots[index & (capacity - 1)].hash) index++;
    slots[index & (capacity - 1)] = map->slots[i];
  }
  free(map->slots);
  map->slots = slots;
  map->capacity = capacity;
  return true;
}

occ_map_entry *occ_map_find(const occ_map *map, occ_cursor key) {
  if (!map->count) return NULL;
  occ_map_entry *slot = find_slot(map, key, hash_key(key));
  return slot->hash ? slot : NULL;
}

occ_map_entry *occ_map_add(occ_map *map, occ_cursor key, uint32_t value) {
  if (map->count * 2 >= map->capacity && !grow_map(map)) return NULL;
  uint32_t hash = hash_key(key);
  occ_map_entry *slot = find_slot(map, key, hash);
  if (slot->hash) return slot;
  if (!occ_buffer_reserve(&map->keys, key.size + 1)) return NULL;
  *slot = (occ_map_entry){hash, (uint32_t)map->keys.size, (uint32_t)key.size, value};
  occ_buffer_append(&map->keys, key.bytes, key.size);
  occ_buffer_append(&map->keys, "", 1);
  map->count++;
  return slot;
}

void occ_map_free(occ_map *map) {
  occ_buffer_free(&map->keys);
  free(map->slots);
  *map = (occ_map){0};
}
