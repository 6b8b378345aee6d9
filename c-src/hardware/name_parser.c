#include "name_parser.h"

/* A pattern is letters, with '#' for a number of up to three digits, '?' for a vGPU's series
 * letter, '$' for the end of the name and '*' for the remaining text. Punctuation may occur between
 * any two of these. The first match applies. */
typedef struct {
  char patterns[60]; /* Each is followed by a space. */
  unsigned value;
} keywords;

static const keywords brands[] = {
    {"nvidia geforce tesla jetson nvgpu ", BIT(OCC_VENDOR_NVIDIA)},
    {"amd radeon instinct ", BIT(OCC_VENDOR_AMD)},
    {"intel ", BIT(OCC_VENDOR_INTEL)},
    /* Tokens that distinguish no products. */
    {"r tm corporation gpu graphics series generation edition ", ~0U},
    {"with design datacenter ai lovelace hbm#e hgx ", ~0U},
    {"oam vws vf hf mxgpu spx nps# ", ~0U},
};

static const keywords traits[] = {
    {"rtx ", TRAIT_RTX},
    {"gtx ", TRAIT_GTX},
    {"quadrortx ", TRAIT_QUADRO_RTX | TRAIT_RTX},
    {"quadro ", TRAIT_QUADRO},
    {"rx ", TRAIT_RX},
    {"pro ", TRAIT_PRO},
    {"arc ", TRAIT_ARC},
    {"ada ", TRAIT_ADA},
    {"blackwell ", TRAIT_BLACKWELL},
    {"pcie ", TRAIT_PCIE},
    {"sxm2 sxm3 sxm4 sxm5 sxm6 sxm ", TRAIT_SXM},
    {"nvl ", TRAIT_NVL},
    {"workstation ", TRAIT_WORKSTATION},
    {"server ", TRAIT_SERVER},
    {"maxq ", TRAIT_MAX_Q},
    {"laptop mobile notebook ", TRAIT_LAPTOP},
    {"mig ", TRAIT_MIG},
    {"grid ", TRAIT_VGPU},
};

/* These match only at the start of a token: "A10G" has no memory size. */
static const keywords sizes[] = {
    {"#c#g#gb* ", TRAIT_MIG | TRAIT_COMPUTE_INSTANCE},
    {"#g#gb* ", TRAIT_MIG},
    {"#gb #gib #g ", 0},
};

/* These also follow a model's number: "A10-24Q" is a vGPU, but not "sm_90a". */
static const keywords vgpu_sizes[] = {
    {"##?$ ##?me$ ", TRAIT_MIG | TRAIT_VGPU},
    {"#?$ ", TRAIT_VGPU},
};

typedef struct {
  const char *position, *end;
  int number, previous_number; /* The values of the last two '#'. */
} name_scanner;

/* Returns the next character in lower case, or 0 at the end. */
static char peek_char(const name_scanner *scanner) {
  if (scanner->position == scanner->end) return 0;
  return (char)(*scanner->position >= 'A' && *scanner->position <= 'Z'
                    ? *scanner->position - 'A' + 'a'
                    : *scanner->position);
}

static bool is_letter(char c) {
  return c >= 'a' && c <= 'z';
}

static bool is_punctuation(char c) {
  return c && !is_letter(c) && !is_digit(c);
}

/* The number saturates at a value that no name has. */
static int read_number(name_scanner *scanner) {
  int number = 0;
  for (; is_digit(peek_char(scanner)); scanner->position++)
    number = (int)min_int64(10 * number + peek_char(scanner) - '0', 1000000);
  return number;
}

static bool match_symbol(name_scanner *scanner, char symbol) {
  char c = peek_char(scanner);
  switch (symbol) {
  case '#':
    scanner->previous_number = scanner->number;
    scanner->number = read_number(scanner);
    return is_digit(c) && scanner->number < 1000;
  case '*': scanner->position = scanner->end; return true;
  case '$': return !c;
  default:
    if (symbol == '?' ? c != 'q' && (c < 'a' || c > 'c') : c != symbol) return false;
    scanner->position++;
    return true;
  }
}

static bool match_pattern(name_scanner *original, const char *pattern, bool allows_suffix) {
  name_scanner scanner = {original->position, original->end, 0, 0};
  const char *symbol = pattern;
  for (; *symbol != ' '; symbol++) {
    while (!is_digit(*symbol) && is_punctuation(peek_char(&scanner))) scanner.position++;
    if (!match_symbol(&scanner, *symbol)) return false;
  }
  /* A digit may follow, as in "RX580"; but the "R" of "R9700" is not that of "Intel(R)". */
  if ((is_letter(peek_char(&scanner)) && !allows_suffix) ||
      (is_digit(peek_char(&scanner)) && symbol == pattern + 1))
    return false;
  *original = scanner;
  return true;
}

static const keywords *match_keyword(name_scanner *scanner, const keywords *table, size_t count) {
  char first = (char)(is_digit(peek_char(scanner)) ? '#' : peek_char(scanner));
  for (const keywords *row = table; row < table + count; row++)
    for (const char *pattern = row->patterns; *pattern; pattern++) {
      /* vGPUs are called "RTXA6000". */
      if (*pattern == first && match_pattern(scanner, pattern, row->value == TRAIT_RTX)) return row;
      while (*pattern != ' ') pattern++;
    }
  return NULL;
}

static void append_to_model(parsed_name *name, const char *letters, int count) {
  count = (int)min_int64(count, MODEL_BYTES - 1 - name->length);
  memcpy(&name->model[name->length], letters, (size_t)count);
  name->length += count;
}

static void read_model_token(name_scanner *scanner, parsed_name *name) {
  name_scanner digits = *scanner;
  if (!name->number) name->number = read_number(&digits);
  bool is_number = is_digit(peek_char(scanner));
  for (char c; c = peek_char(scanner), is_number ? is_digit(c) : is_letter(c); scanner->position++)
    append_to_model(name, &c, 1);
}

static bool read_size(name_scanner *scanner, parsed_name *name) {
  const keywords *found = match_keyword(scanner, sizes, LENGTH(sizes));
  if (!found && name->number) found = match_keyword(scanner, vgpu_sizes, LENGTH(vgpu_sizes));
  if (!found) return false;
  name->traits |= found->value;
  *(found->value ? &name->partition_gib : &name->gib) = scanner->number;
  name->slice_count = scanner->previous_number;
  return true;
}

static bool read_trait_or_brand(name_scanner *scanner, parsed_name *name) {
  const keywords *found = match_keyword(scanner, traits, LENGTH(traits));
  if (found) {
    name->traits |= found->value;
    if (found->value == TRAIT_RTX && name->length)
      append_to_model(name, "rtx", 3); /* "TITAN RTX" */
    return true;
  }
  found = match_keyword(scanner, brands, LENGTH(brands));
  if (found) name->vendors &= found->value;
  return found != NULL;
}

void occ_parse_name(const char *text, const char *end, parsed_name *out) {
  *out = (parsed_name){.vendors = ~0U};
  name_scanner scanner = {text, end, 0, 0};
  bool follows_separator = true, has_bracket = false;
  for (char c; (c = peek_char(&scanner));) {
    has_bracket |= c == '(';
    if (c == '+') append_to_model(out, "plus", 4); /* The spelling in a device id. */
    if (is_punctuation(c))
      scanner.position++;
    else if (is_digit(c) ? !follows_separator || !read_size(&scanner, out)
                         : !read_trait_or_brand(&scanner, out))
      read_model_token(&scanner, out);
    follows_separator = is_punctuation(c) && c != '.'; /* "9.0a" has no memory size. */
    if (has_bracket) continue;
    out->length_before_bracket = out->length;
    out->traits_before_bracket = out->traits;
  }
}

bool occ_may_have_model(const char *text, const char *end, const parsed_name *query) {
  name_scanner scanner = {text, end, 0, 0};
  if (query->number) {
    while (scanner.position < end && !is_digit(*scanner.position)) scanner.position++;
    return read_number(&scanner) == query->number;
  }
  /* Without a model number, some token must start with the model's first letter. */
  for (; scanner.position < end; scanner.position++)
    if (peek_char(&scanner) == query->model[0] &&
        (scanner.position == text || scanner.position[-1] == ' '))
      return true;
  return !query->length;
}
