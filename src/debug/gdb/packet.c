#include "debug/gdb/packet.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/digits.h"

#define HEX_DIGITS "0123456789abcdefABCDEF"

static uint8_t checksum_of(const char *data, size_t length)
{
    uint8_t sum = 0;
    for (size_t i = 0; i < length; i++)
        sum += (uint8_t)data[i];
    return sum;
}

static GdbGot end_packet(GdbReader *reader)
{
    uint8_t sum;
    if (reader->length > GDB_PACKET_BYTES || !gdb_hex_decode(&sum, reader->checksum, 1) ||
        sum != checksum_of(reader->data, reader->length))
        return GDB_GOT_DAMAGED;
    reader->data[reader->length] = 0;
    return GDB_GOT_PACKET;
}

GdbGot gdb_read_byte(GdbReader *reader, uint8_t byte)
{
    if (byte == '$') {
        reader->place = GDB_IN_DATA;
        reader->length = 0;
        return GDB_GOT_NOTHING;
    }
    switch (reader->place) {
    case GDB_BETWEEN: return byte == '-' ? GDB_GOT_REFUSAL : GDB_GOT_NOTHING;
    case GDB_IN_DATA:
        if (byte == '#')
            reader->place = GDB_IN_CHECKSUM;
        else if (reader->length <= GDB_PACKET_BYTES)
            reader->data[reader->length++] = (char)byte;
        return GDB_GOT_NOTHING;
    case GDB_IN_CHECKSUM:
        reader->checksum[0] = (char)byte;
        reader->place = GDB_IN_LAST_DIGIT;
        return GDB_GOT_NOTHING;
    default:
        reader->checksum[1] = (char)byte;
        reader->place = GDB_BETWEEN;
        return end_packet(reader);
    }
}

void gdb_frame(GdbPacket *packet, const char *data)
{
    size_t length = strnlen(data, GDB_PACKET_BYTES);
    packet->length = (size_t)snprintf(packet->bytes, sizeof packet->bytes, "$%.*s#%02x",
                                      (int)length, data, checksum_of(data, length));
}

void gdb_hex_encode(char *to, const void *from, size_t size)
{
    *to = 0;
    for (size_t i = 0; i < size; i++)
        put_hex(to + 2 * i, ((const uint8_t *)from)[i], 2);
}

bool gdb_hex_decode(void *to, const char *from, size_t size)
{
    if (strspn(from, HEX_DIGITS) != 2 * size || from[2 * size])
        return false;
    for (size_t i = 0; i < size; i++)
        ((uint8_t *)to)[i] = (uint8_t)strtoul((char[]){from[2 * i], from[2 * i + 1], 0}, NULL, 16);
    return true;
}

bool gdb_hex_take(const char **at, uint32_t *value, char after)
{
    size_t digits = strspn(*at, HEX_DIGITS);
    unsigned long long wide = strtoull(*at, NULL, 16);
    *value = (uint32_t)wide;
    if (!digits || (*at)[digits] != after || wide > UINT32_MAX)
        return false;
    *at += digits + (after != 0);
    return true;
}
