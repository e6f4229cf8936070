#include "media/fat/names.h"

#include <ctype.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "base/alloc.h"
#include "base/cp437.h"
#include "base/host/text.h"

enum {
    BASE_BYTES = 8,
    EXTENSION_BYTES = 3,
    ESCAPED_DELETED = 0x05,
    CASE_LOWER_BASE = 0x08,
    CASE_LOWER_EXTENSION = 0x10,

    PART_UNITS = 13,
    PART_CHECKSUM = 13,
    PART_IS_LAST = 0x40,

    FIRST_YEAR = 80, /* as struct tm counts */
    LAST_YEAR = FIRST_YEAR + 127,
};

/* Where an entry of a long name keeps its UTF-16 units. */
static const uint8_t unit_offsets[PART_UNITS] = {1, 3, 5, 7, 9, 14, 16, 18, 20, 22, 24, 28, 30};

static ptrdiff_t to_units(const char *name, uint16_t units[MAX_NAME_UNITS])
{
    return host_to_utf16(name, units, MAX_NAME_UNITS);
}

static bool is_device(const char *name)
{
    static const char *const devices[] = {"CON",  "PRN",  "AUX",  "NUL",  "CLOCK$", "COM1",
                                          "COM2", "COM3", "COM4", "LPT1", "LPT2",   "LPT3"};
    size_t length = strcspn(name, ".");
    for (size_t i = 0; i < COUNT_OF(devices); i++)
        if (strlen(devices[i]) == length && strncasecmp(name, devices[i], length) == 0)
            return true;
    return false;
}

const char *name_problem(const char *name)
{
    uint16_t units[MAX_NAME_UNITS];
    if (to_units(name, units) <= 0)
        return "a FAT name must be UTF-8 text of 1 to 255 characters";
    for (const char *c = name; *c; c++)
        if ((unsigned char)*c < ' ' || strchr("\"*/:<>?\\|", *c))
            return "a FAT name cannot hold a control character or any of \" * : < > ? \\ |";
    if (strchr(". ", name[strlen(name) - 1]))
        return "a FAT name cannot end in a dot or a space";
    return is_device(name) ? "DOS keeps this name for a device" : NULL;
}

/* The accented letters that code page 437 has in both cases, as DOS would turn them into capitals.
 */
static uint8_t accented_capital(uint8_t code)
{
    static const uint8_t pairs[][2] = {{0x87, 0x80}, {0x81, 0x9A}, {0x82, 0x90}, {0x84, 0x8E},
                                       {0x86, 0x8F}, {0x91, 0x92}, {0x94, 0x99}, {0xA4, 0xA5}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        if (code == pairs[i][0] || code == pairs[i][1])
            return pairs[i][1];
    return 0;
}

/* Returns whether nothing but letter case was lost. */
static bool shorten(const char *text, const char *end, uint8_t *field, size_t room)
{
    bool exact = true;
    size_t length = 0;
    while (text < end) {
        bool is_ascii = (uint8_t)*text < 0x80;
        uint8_t c = cp437_take(&text);
        uint8_t capital = !is_ascii                                     ? accented_capital(c)
                          : isalnum(c) || strchr("$%'-_@~`!(){}^#&", c) ? toupper(c)
                                                                        : 0;
        exact &= capital && length < room;
        if (c != ' ' && c != '.' && length < room)
            field[length++] = capital ? capital : '_';
    }
    return exact;
}

static bool make_basis(const char *name, uint8_t basis[SHORT_NAME_BYTES])
{
    const char *end = name + strlen(name), *dot = strrchr(name + strspn(name, ". "), '.');
    memset(basis, ' ', SHORT_NAME_BYTES);
    bool exact = shorten(name, dot ? dot : end, basis, BASE_BYTES);
    return shorten(dot ? dot + 1 : end, end, basis + BASE_BYTES, EXTENSION_BYTES) && exact;
}

bool name_is_short(const char *name)
{
    uint8_t basis[SHORT_NAME_BYTES];
    return make_basis(name, basis);
}

typedef struct ShortName {
    uint8_t text[SHORT_NAME_BYTES];
    /* If its tail is ~1, ~10, ~100...: the tails of that length are all taken below this one. */
    uint32_t next_tail;
} ShortName;

static int compare_short_names(const void *one, const void *other)
{
    return memcmp(one, other, SHORT_NAME_BYTES);
}

static ShortName *find_short_name(const ShortNames *names, const uint8_t *text)
{
    ShortName **found = tfind(text, &names->tree, compare_short_names);
    return found ? *found : NULL;
}

static void add_short_name(ShortNames *names, const uint8_t *text)
{
    if (!find_short_name(names, text))
        tsearch(memcpy(alloc_zeroed(sizeof(ShortName)), text, SHORT_NAME_BYTES), &names->tree,
                compare_short_names);
}

ShortNames short_names_of(Bytes directory)
{
    ShortNames names = {0};
    for (const uint8_t *entry = directory.data; entry < directory.data + directory.size;
         entry += ENTRY_BYTES)
        if (entry[ENTRY_ATTRIBUTES] != ATTRIBUTE_LONG_NAME)
            add_short_name(&names, entry);
    return names;
}

void short_names_free(ShortNames *names)
{
    tdestroy(names->tree, free);
}

static const uint8_t *with_tail(uint8_t *alias, const uint8_t *basis, uint32_t number)
{
    char tail[16];
    size_t length = snprintf(tail, sizeof tail, "~%u", number), start = 0;
    while (start < BASE_BYTES - length && basis[start] != ' ')
        start++;
    memcpy(alias, basis, SHORT_NAME_BYTES);
    memcpy(alias + start, tail, length);
    return alias;
}

/* Gives the basis the lowest numeric tail that is free, without trying the same one twice. */
static void add_free_tail(uint8_t alias[SHORT_NAME_BYTES], const ShortNames *taken)
{
    uint8_t basis[SHORT_NAME_BYTES];
    memcpy(basis, alias, sizeof basis);
    for (uint32_t lowest = 1;; lowest *= 10) {
        ShortName *first = find_short_name(taken, with_tail(alias, basis, lowest));
        if (!first)
            return;
        for (first->next_tail = MAX(first->next_tail, lowest); first->next_tail < 10 * lowest;
             first->next_tail++)
            if (!find_short_name(taken, with_tail(alias, basis, first->next_tail)))
                return;
    }
}

static uint8_t checksum(const uint8_t *entry)
{
    uint8_t sum = 0;
    for (unsigned i = 0; i < SHORT_NAME_BYTES; i++)
        sum = (uint8_t)(sum << 7 | sum >> 1) + entry[i];
    return sum;
}

static bool needs_long_name(const char *name)
{
    while (*name && !islower((uint8_t)*name) && (uint8_t)*name < 0x80)
        name++;
    return *name;
}

unsigned name_encode(const char *name, ShortNames *taken,
                     uint8_t entries[MAX_NAME_ENTRIES][ENTRY_BYTES])
{
    uint8_t alias[SHORT_NAME_BYTES];
    /* Two names can differ only in the case of an accented letter. */
    bool exact = make_basis(name, alias) && !find_short_name(taken, alias);
    if (!exact)
        add_free_tail(alias, taken);
    add_short_name(taken, alias);

    uint16_t units[MAX_NAME_UNITS];
    ptrdiff_t length = exact && !needs_long_name(name) ? 0 : to_units(name, units);
    unsigned parts = (length + PART_UNITS - 1) / PART_UNITS;
    memset(entries, 0, (parts + 1) * ENTRY_BYTES);
    memcpy(entries[parts], alias, sizeof alias);
    for (unsigned part = 0; part < parts; part++) {
        uint8_t *entry = entries[parts - 1 - part];
        entry[0] = (part + 1) | (part + 1 == parts ? PART_IS_LAST : 0);
        entry[ENTRY_ATTRIBUTES] = ATTRIBUTE_LONG_NAME;
        entry[PART_CHECKSUM] = checksum(alias);
        for (ptrdiff_t i = 0, at = part * PART_UNITS; i < PART_UNITS; i++, at++)
            store_le16(entry + unit_offsets[i], at < length ? units[at] : at > length ? 0xFFFF : 0);
    }
    return parts + 1;
}

char *name_decode_long(Bytes directory, uint32_t slot)
{
    const uint8_t *entry = directory.data + slot * ENTRY_BYTES;
    uint8_t sum = checksum(entry);
    uint16_t units[MAX_NAME_ENTRIES * PART_UNITS];
    size_t length = 0;
    for (unsigned part = 1; part < MAX_NAME_ENTRIES && part <= slot; part++) {
        entry -= ENTRY_BYTES;
        if (entry[ENTRY_ATTRIBUTES] != ATTRIBUTE_LONG_NAME || entry[PART_CHECKSUM] != sum ||
            (entry[0] & ~PART_IS_LAST) != (int)part)
            return NULL;
        for (unsigned i = 0; i < PART_UNITS && load_le16(entry + unit_offsets[i]); i++)
            units[length++] = load_le16(entry + unit_offsets[i]);
        if (entry[0] & PART_IS_LAST) {
            char name[3 * COUNT_OF(units) + 1] = "";
            bool valid = host_from_utf16(units, length, name, sizeof name - 1) > 0;
            return valid ? alloc_string(name) : NULL;
        }
    }
    return NULL;
}

static size_t copy_field(char *to, const uint8_t *field, size_t length, bool lower)
{
    while (length && field[length - 1] == ' ')
        length--;
    for (size_t i = 0; i < length; i++)
        to[i] = (char)(lower ? tolower(field[i]) : field[i]);
    return length;
}

char *name_decode_short(const uint8_t *entry, bool with_case)
{
    uint8_t lower = with_case ? entry[ENTRY_CASE] : 0;
    char dos[SHORT_NAME_BYTES + 1], name[3 * sizeof dos + 1] = "";
    size_t base = copy_field(dos, entry, BASE_BYTES, lower & CASE_LOWER_BASE);
    size_t extension = copy_field(dos + base + 1, entry + BASE_BYTES, EXTENSION_BYTES,
                                  lower & CASE_LOWER_EXTENSION);
    dos[base] = '.';
    if (entry[0] == ESCAPED_DELETED)
        dos[0] = (char)ENTRY_DELETED;
    /* Control codes stay as they are, so that name_problem() refuses them. */
    char *end = name;
    for (size_t i = 0; i < base + (extension ? 1 + extension : 0); i++)
        if ((uint8_t)dos[i] < 0x80)
            *end++ = dos[i];
        else
            end = stpcpy(end, cp437_character((uint8_t)dos[i]));
    return alloc_string(name);
}

uint32_t stamp_encode(time_t when)
{
    struct tm at;
    if (!localtime_r(&when, &at) || at.tm_year < FIRST_YEAR)
        at = (struct tm){.tm_year = FIRST_YEAR, .tm_mday = 1};
    uint32_t date =
        (MIN(at.tm_year, LAST_YEAR) - FIRST_YEAR) << 9 | (at.tm_mon + 1) << 5 | at.tm_mday;
    return date << 16 | at.tm_hour << 11 | at.tm_min << 5 | at.tm_sec / 2;
}

time_t stamp_decode(uint32_t stamp)
{
    struct tm at = {.tm_year = FIRST_YEAR + (int)bits(stamp, 31, 25),
                    .tm_mon = (int)bits(stamp, 24, 21) - 1,
                    .tm_mday = (int)bits(stamp, 20, 16),
                    .tm_hour = (int)bits(stamp, 15, 11),
                    .tm_min = (int)bits(stamp, 10, 5),
                    .tm_sec = 2 * (int)bits(stamp, 4, 0),
                    .tm_isdst = -1};
    return mktime(&at);
}
