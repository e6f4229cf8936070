# The menu needs no SDL, so tests can work it and draw it without a display.

# Each row of a band in a font's text becomes eight bytes, one for each of the band's glyphs.
set(fonts "#include \"app/menu/canvas.h\"\n")
foreach(font 8x8 8x16)
    set(text ${PROJECT_SOURCE_DIR}/roms/fonts/${font}.txt)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${text})
    file(STRINGS ${text} rows REGEX "^[.#]+  [.#]")
    string(REPLACE "." "0" rows "${rows}")
    string(REPLACE "#" "1" rows "${rows}")
    string(REGEX REPLACE "([01]+)" "0b\\1," rows "${rows}")
    string(REPLACE ";" "\n" rows "${rows}")
    string(APPEND fonts "const uint8_t font_${font}[] = {\n${rows}};\n")
endforeach()
file(CONFIGURE OUTPUT fonts.c CONTENT "${fonts}" @ONLY)

add_library(menu OBJECT canvas.c control_pages.c disc_pages.c draw.c main_page.c menu.c player.c
                        setting_pages.c slot_pages.c ${CMAKE_CURRENT_BINARY_DIR}/fonts.c)
target_include_directories(menu PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(menu PRIVATE libz486xl)
