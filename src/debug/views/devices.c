/* A device's view is made of its saved fields, so that none can be left out. */
#include "debug/views/devices.h"
#include "base/host/text.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MOST_VALUES = 64 };

/*
 * How to show a register, or one of an array of them. A layout lists bit fields as in a data sheet:
 * "7:busy" is a flag, "3-0:head" a number, and "1-0:mode{a,b,c,d}" a choice. "hex" and "bits" are
 * for the whole value, and the second lists the numbers of the bits that are set.
 */
typedef struct RegisterView {
    const char *pattern, *layout;
    const char *name; /* of the one at `index`; NULL for the whole field */
    size_t index;
} RegisterView;

/* clang-format off */
#define WHOLE(pattern, layout) {pattern, layout, NULL, 0}
#define AT(pattern, index, name, layout) {pattern, layout, name, index}

static const RegisterView register_views[] = {
    WHOLE("pic.*.i[rsm]r", "bits"), WHOLE("pic.*.inputs", "bits"), WHOLE("pic.*.vector_base", "hex"),
    WHOLE("pic.master.icw3", "bits"),
    WHOLE("pic.*.icw1", "0:needs_icw4 1:single 3:level_triggered"),
    WHOLE("pic.*.icw4", "0:8086 1:auto_eoi 3:buffered 4:fully_nested"),

    WHOLE("pit.*.access", "1-0:{latch,low,high,low_high}"), WHOLE("pit.*.status", "hex"),
    WHOLE("pit.port61", "0:gate2 1:speaker 2:no_parity_check 3:no_channel_check"),

    WHOLE("dma.command", "0:memory_to_memory 2:disabled 4:rotating_priority"),
    WHOLE("dma.mask", "bits"), WHOLE("dma.requests", "bits"), WHOLE("dma.terminal_counts", "bits"),
    WHOLE("dma.mode", "7-6:{demand,single,block,cascade} 3-2:{verify,write,read,invalid} "
                      "4:auto_init 5:decrement"),
    WHOLE("dma.*address", "hex"), WHOLE("dma.pages", "hex"),

    AT("rtc.bytes", 0x00, "second", "hex"), AT("rtc.bytes", 0x02, "minute", "hex"),
    AT("rtc.bytes", 0x04, "hour", "hex"), AT("rtc.bytes", 0x07, "day", "hex"),
    AT("rtc.bytes", 0x08, "month", "hex"), AT("rtc.bytes", 0x09, "year", "hex"),
    AT("rtc.bytes", 0x0A, "register_a", "3-0:rate 6-4:divider"),
    AT("rtc.bytes", 0x0B, "register_b", "0:daylight_saving 1:24_hour 2:binary 3:square_wave "
                                        "4:update_irq 5:alarm_irq 6:periodic_irq 7:set"),
    AT("rtc.bytes", 0x0C, "register_c", "4:updated 5:alarm 6:periodic 7:irq"),
    AT("rtc.bytes", 0x0F, "shutdown", "hex"), WHOLE("rtc.bytes", "hex"),

    AT("kbc.ram", 0, "command_byte", "0:keyboard_irq 1:mouse_irq 2:system 4:keyboard_off "
                                     "5:mouse_off 6:translate"),
    WHOLE("kbc.ram", "hex"), WHOLE("kbc.output", "hex"), WHOLE("kbc.*.last_sent", "hex"),
    WHOLE("kbc.keyboard.leds", "0:scroll 1:num 2:caps"),
    WHOLE("kbc.keyboard.typematic", "4-0:rate 6-5:delay{250ms,500ms,750ms,1s}"),
    WHOLE("kbc.mouse.buttons", "0:left 1:right 2:middle"),

    WHOLE("ide*.status", "0:error 3:data_request 4:seek_done 5:fault 6:ready 7:busy"),
    WHOLE("ide*.drive_head", "3-0:head 4-4:drive 6:lba"), WHOLE("ide*.error", "hex"),
    WHOLE("ide*.control", "1:irq_off 2:reset"),
    WHOLE("floppy.digital_output", "1-0:drive 2:enabled 3:dma_and_irq 4:motor0 5:motor1"),
    WHOLE("floppy.specify", "hex"), WHOLE("floppy.configure", "hex"), WHOLE("floppy.result", "hex"),

    WHOLE("pci.address", "31:enabled 23-16:bus 15-11:device 10-8:function 7-2:dword"),
    WHOLE("pci.init_enable", "0:init_writes 1:fifo_writes 2:dac_reads"), WHOLE("pci.bar", "hex"),

    WHOLE("vga.misc", "0:color_ports 1:memory 3-2:clock 5:high_page 6:hsync_negative "
                      "7:vsync_negative"),
    AT("vga.seq", 1, "clocking", "0:8_dots 3:half_clock 5:screen_off"),
    AT("vga.seq", 2, "map_mask", "bits"),
    AT("vga.seq", 4, "memory_mode", "1:extended 2:sequential 3:chain4"),
    AT("vga.crtc", 0x00, "h_total", "7-0:"), AT("vga.crtc", 0x01, "h_display_end", "7-0:"),
    AT("vga.crtc", 0x06, "v_total_low", "7-0:"), AT("vga.crtc", 0x12, "v_display_end_low", "7-0:"),
    AT("vga.crtc", 0x07, "overflow", "0:v_total8 5:v_total9 1:v_display8 6:v_display9 2:v_retrace8 "
                                     "7:v_retrace9 3:v_blank8 4:line_compare8"),
    AT("vga.crtc", 0x09, "max_scan_line", "4-0:last 5:v_blank9 6:line_compare9 7:double_scan"),
    AT("vga.crtc", 0x11, "v_retrace_end", "3-0:line 5:irq_off 7:write_protect"),
    AT("vga.crtc", 0x13, "offset", "7-0:"), AT("vga.crtc", 0x14, "underline", "4-0:line 6:dword"),
    AT("vga.crtc", 0x17, "crtc_mode", "5:address_wrap 6:byte 7:sync"),
    AT("vga.gc", 0, "set_reset", "bits"), AT("vga.gc", 1, "enable_set_reset", "bits"),
    AT("vga.gc", 3, "data_rotate", "2-0:count 4-3:{replace,and,or,xor}"),
    AT("vga.gc", 4, "read_map", "1-0:"),
    AT("vga.gc", 5, "gc_mode", "1-0:write 3-3:read 4:odd_even 5:interleave 6:256_colors"),
    AT("vga.gc", 6, "gc_misc", "0:graphics 1:odd_even "
                               "3-2:map{A0000-BFFFF,A0000-AFFFF,B0000-B7FFF,B8000-BFFFF}"),
    AT("vga.gc", 8, "bit_mask", "hex"),
    AT("vga.attr", 0x10, "attr_mode", "0:graphics 1:mono 2:line_graphics 3:blink 5:split_panning "
                                      "6:8_bit 7:color_select"),
    WHOLE("vga.seq", "hex"), WHOLE("vga.crtc", "hex"), WHOLE("vga.gc", "hex"),
    WHOLE("vga.attr", "hex"), WHOLE("vga.latches", "hex"), WHOLE("vga.dac.mask", "hex"),

    AT("sound.mixer.registers", 0, "master_left", "7-3:"),
    AT("sound.mixer.registers", 1, "master_right", "7-3:"),
    AT("sound.mixer.registers", 2, "voice_left", "7-3:"),
    AT("sound.mixer.registers", 3, "voice_right", "7-3:"),
    AT("sound.mixer.registers", 4, "fm_left", "7-3:"),
    AT("sound.mixer.registers", 5, "fm_right", "7-3:"),
    AT("sound.mixer.registers", 6, "cd_left", "7-3:"),
    AT("sound.mixer.registers", 7, "cd_right", "7-3:"),
    WHOLE("sound.*.registers", "hex"), WHOLE("sound.dsp.reply", "hex"),

    WHOLE("*.command", "hex"), WHOLE("*index", "hex"), WHOLE("*address", "hex"),
    WHOLE("*.bytes", "hex"),
};
/* clang-format on */

typedef struct DeviceSearch {
    const char *section;
    Properties *to;
    bool found;
} DeviceSearch;

/* Adds the field that `*layout` begins with, and moves past it. */
static void add_bit_field(Phrase *text, const char **layout, uint64_t word)
{
    char *end;
    unsigned high = (unsigned)strtoul(*layout, &end, 10), low = high;
    bool is_flag = *end != '-';
    if (!is_flag)
        low = (unsigned)strtoul(end + 1, &end, 10);
    const char *name = end + 1, *choice = name + strcspn(name, "{ ");
    int name_length = (int)(choice - name);
    uint64_t value = bits(word, high, low);
    *layout = name + strcspn(name, " ");
    *layout += strspn(*layout, " ");
    if (is_flag && !value)
        return;
    phrase_add(text, "%s%.*s%s", *text->text ? " " : "", name_length, name,
               name_length && !is_flag ? "=" : "");
    if (*choice == '{') {
        for (choice++; value; value--)
            choice += strcspn(choice, ",") + 1;
        phrase_add(text, "%.*s", (int)strcspn(choice, ",}"), choice);
    } else if (!is_flag) {
        phrase_add(text, "%" PRIu64, value);
    }
}

static Phrase decode(const char *layout, uint64_t value)
{
    Phrase text = {""};
    if (value == CLOCK_NEVER)
        return phrase("never");
    if (!layout)
        return phrase("%" PRId64, (int64_t)value);
    if (strcmp(layout, "hex") == 0)
        return phrase("0x%" PRIX64, value);
    if (strcmp(layout, "bits") == 0) {
        for (; value; value &= value - 1)
            phrase_add(&text, "%s%d", *text.text ? "," : "", __builtin_ctzll(value));
        return phrase("{%s}", text.text);
    }
    bool is_one_field = !strchr(layout, ' ');
    while (*layout)
        add_bit_field(&text, &layout, value);
    return is_one_field ? text : phrase("(%s)", text.text);
}

static uint64_t value_at(const StateField *field, size_t index)
{
    uint64_t value = 0;
    memcpy(&value, field->first + index * field->stride, field->width);
    return value;
}

/* An array of bytes in hex is shown bare, and a long one without the zeros at its end. */
static void put_array(const StateField *field, const char *name, const char *layout,
                      const Properties *to)
{
    enum { ALWAYS_WHOLE = 8 };
    bool is_dump = field->width == 1 && layout && strcmp(layout, "hex") == 0;
    size_t count = field->count;
    while (field->count > ALWAYS_WHOLE && count && !value_at(field, count - 1))
        count--;
    Phrase text = {""};
    for (size_t i = 0; i < count && count <= MOST_VALUES; i++)
        phrase_add(&text, "%s%s", i ? " " : "",
                   is_dump ? phrase("%02" PRIX64, value_at(field, i)).text
                           : decode(layout, value_at(field, i)).text);
    put_words(to, name,
              count > MOST_VALUES ? phrase("(%zu values)", field->count).text
                                  : phrase("[%s]", text.text).text);
}

static void describe_field(void *user, const StateField *field)
{
    DeviceSearch *search = user;
    const char *first_dot = strchr(field->name, '.'), *last_dot = strrchr(field->name, '.');
    if (!last_dot || strncmp(field->name, search->section, strlen(search->section)) != 0)
        return;
    const char *group = first_dot == last_dot ? field->name : first_dot + 1, *name = last_dot + 1;
    properties_begin(search->to, "%.*s", (int)(last_dot - group), group);
    search->found = true;

    const char *layout = NULL;
    for (const RegisterView *view = register_views;
         !layout && view < register_views + COUNT_OF(register_views); view++) {
        if (!host_name_matches(field->name, view->pattern))
            continue;
        if (!view->name)
            layout = view->layout;
        else if (view->index < field->count)
            put_words(search->to, view->name,
                      decode(view->layout, value_at(field, view->index)).text);
    }
    if (field->count == 1)
        put_words(search->to, name, decode(layout, value_at(field, 0)).text);
    else
        put_array(field, name, layout, search->to);
}

bool view_describe_device(Target *target, const char *section, Properties *to)
{
    DeviceSearch search = {section, to, false};
    State *visitor = state_create_visitor(describe_field, &search);
    target_serialize(target, visitor);
    state_destroy(visitor);
    return search.found;
}

void view_device(Target *target, const char *section, FILE *out)
{
    PropertyPrinter printer;
    if (!view_describe_device(target, section, property_printer_open(&printer, out)))
        fputs("It is not attached.\n", out);
    property_printer_close(&printer);
}
