/* Finds the device's name in the longer strings that browsers and tools print:
 *
 *   ANGLE (NVIDIA, NVIDIA GeForce RTX 4090 (0x00002684) Direct3D11 vs_5_0 ps_5_0, D3D11)
 *   Mesa Intel(R) UHD Graphics 630 (CFL GT2)
 *   GPU 0: NVIDIA A30 (UUID: GPU-1e44b340) */
#include "name_parser.h"

/* In these lists each pattern is followed by a '|'. A text without a signature is not trimmed,
 * because there a parenthesized part may matter, as in "RTX 4090 (Laptop)". */
static const char signatures[] =
    "ANGLE (|Mesa |/PCIe/| OpenGL|LLVM |(radeonsi|(RADV|(UUID|(name='|";
static const char name_prefixes[] = "GeForce |GRID |Quadro |Tesla |NVIDIA |Radeon|AMD |Intel(|";
static const char name_terminators[] = ",|'|/PCIe/| Direct3D| OpenGL| (|";
/* ANGLE prints the driver's vendor before the device. */
static const char vendor_names[] = "NVIDIA Corporation|";
/* Firefox replaces the device's name with that of a common one. */
static const char anonymized_markers[] = "or similar|";

static bool starts_with_pattern(const char *text, const char *patterns) {
  for (const char *position = text; *patterns; patterns++) {
    if (*patterns == '|' && position) return true;
    if (*patterns == '|')
      position = text;
    else
      position = position && *position == *patterns ? position + 1 : NULL;
  }
  return false;
}

/* Returns the first match in `text`, or its end if there is none. */
static const char *find_pattern(const char *text, const char *patterns) {
  while (*text && !starts_with_pattern(text, patterns)) text++;
  return text;
}

void occ_extract_name(const char **text, const char **end) {
  if (!*find_pattern(*text, signatures) || *find_pattern(*text, anonymized_markers)) return;
  const char *start = find_pattern(*text, name_prefixes);
  if (starts_with_pattern(start, vendor_names)) start = find_pattern(start + 1, name_prefixes);
  if (!*start) return;
  *text = start;
  *end = find_pattern(start, name_terminators);
  if (starts_with_pattern(*end, " (TM)|")) *end = find_pattern(*end + 1, name_terminators);
}
