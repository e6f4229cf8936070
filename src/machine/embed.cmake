# cmake -DINPUT=FILE -DNAME=ARRAY -P embed.cmake: turns a file into ARRAY.c.
file(READ ${INPUT} hex HEX)
string(REGEX REPLACE "(................................)" "\\1\n" lines "${hex}")
string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," bytes "${lines}")
file(WRITE ${NAME}.c "#include <stddef.h>
#include <stdint.h>

const uint8_t ${NAME}[] = {
${bytes}};
const size_t ${NAME}_bytes = sizeof ${NAME};
")
