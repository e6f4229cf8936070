#include "meshes/assemble.h"

static bool is_cached(const Assembler *assembler, int index)
{
    uint32_t used_at = assembler->used_at[index];
    if (assembler->switches.reuse == REUSE_NONE || used_at <= assembler->mesh_start)
        return false;
    return assembler->switches.reuse == REUSE_MESH || used_at >= assembler->now - 1;
}

static const ScreenVertex *corner(Assembler *assembler, int index)
{
    if (is_cached(assembler, index)) {
        assembler->counts.reused++;
    } else {
        assembler->counts.transformed++;
        assembler->transform(assembler->user, index, &assembler->vertices[index]);
    }
    assembler->used_at[index] = assembler->now;
    return &assembler->vertices[index];
}

static void add_triangle(Assembler *assembler, int i, int j, int k, uint32_t number)
{
    const Switches *switches = &assembler->switches;
    Counts *counts = &assembler->counts;
    counts->triangles++;

    /* A triangle with one index twice, as where strips are joined, can go before any transform. */
    if (!switches->keeps_degenerates && (i == j || j == k || k == i)) {
        counts->dropped++;
        return;
    }
    assembler->now++;
    const ScreenVertex *a = corner(assembler, i);
    const ScreenVertex *b = corner(assembler, j);
    const ScreenVertex *c = corner(assembler, k);

    /* The sign of the area on the screen tells which side we see. No normal is needed. */
    int32_t area = signed_area(a, b, c);
    bool front = (area < 0) == switches->front_is_anticlockwise;
    Face face = area == 0 ? FACE_DEGENERATE : front ? FACE_FRONT : FACE_BACK;
    if (face == FACE_DEGENERATE && !switches->keeps_degenerates) {
        counts->dropped++;
    } else if (face == FACE_BACK && !switches->keeps_back_faces) {
        counts->culled++;
    } else {
        counts->kept++;
        assembler->draw(assembler->user,
                        &(Triangle){a, area < 0 ? c : b, area < 0 ? b : c, face, number});
    }
}

void assemble(Assembler *assembler, Primitive primitive, const uint16_t *indices, int count)
{
    assembler->mesh_start = assembler->now;
    assembler->counts.indices += count;

    /* Each index makes a triangle with two that came before. The primitive says which two. */
    int first = 0, second = 0, place = 0, number = 0;
    for (int i = 0; i < count; i++) {
        int index = indices[i];
        if (index == RESTART) {
            place = 0;
            continue;
        }
        if (place >= 2)
            add_triangle(assembler, first, second, index, number++);

        /* A strip replaces the two in turn, which keeps every triangle wound as its first is. */
        if (place == 0 || (primitive == PRIMITIVE_STRIP && place % 2 == 0))
            first = index;
        else
            second = index;
        place = primitive == PRIMITIVE_TRIANGLES && place == 2 ? 0 : place + 1;
    }
}
