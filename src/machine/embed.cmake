# cmake -DINPUT=FILE -DOUTPUT=FILE.c -P embed.cmake: turns the demo disk into C.
file(READ ${INPUT} hex HEX)
string(REGEX REPLACE "(................................)" "\\1\n" lines "${hex}")
string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," bytes "${lines}")
file(WRITE ${OUTPUT} "#include \"machine/media_set.h\"

const uint8_t demo_disk[] = {
${bytes}};
const size_t demo_disk_bytes = sizeof demo_disk;
")
