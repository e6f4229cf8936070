/* The framing of GDB's remote protocol: $DATA#CHECKSUM. It knows nothing of sockets. */
#pragma once

#include "base/bits.h"

/* Each packet that writes memory begins a new history, so they are large. */
enum { GDB_PACKET_BYTES = 0x8000, GDB_INTERRUPT = 3 };

/* Zeroed, it stands between packets. */
typedef struct GdbReader {
    enum { GDB_BETWEEN, GDB_IN_DATA, GDB_IN_CHECKSUM, GDB_IN_LAST_DIGIT } place;
    size_t length; /* one more than there is room for, if it was too long */
    char data[GDB_PACKET_BYTES + 1], checksum[3];
} GdbReader;

typedef enum {
    GDB_GOT_NOTHING,
    GDB_GOT_PACKET,  /* `data` holds it, as a string */
    GDB_GOT_DAMAGED, /* or one that is too long */
    GDB_GOT_REFUSAL, /* of our last packet */
} GdbGot;

GdbGot gdb_read_byte(GdbReader *reader, uint8_t byte);

typedef struct GdbPacket {
    size_t length;
    char bytes[GDB_PACKET_BYTES + sizeof "$#00"];
} GdbPacket;

/* The data holds none of $ # } *, which would need escapes. */
void gdb_frame(GdbPacket *packet, const char *data);

/* Two digits a byte, and a zero after them. */
void gdb_hex_encode(char *to, const void *from, size_t size);
/* Fails unless the text is just that many bytes. */
bool gdb_hex_decode(void *to, const char *from, size_t size);
/* A number of up to 32 bits, and the character that must follow it; 0 for the end. */
bool gdb_hex_take(const char **at, uint32_t *value, char after);
