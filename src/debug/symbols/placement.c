#include "debug/symbols/placement.h"

#include <math.h>
#include <stdlib.h>

#include "base/alloc.h"

enum { PARAGRAPH = 16, PAGE = 4096, MAX_VOTERS = 512, OPCODE_CALL = 0xE8, OPCODE_CALL_FAR = 0x9A };

/* How unlikely by chance a match must be. The linker's own address needs less proof. */
enum { MIN_BITS = 24, MIN_BITS_AT_LINKED_ADDRESS = 8 };

/* A copy of some of the guest's linear memory, with zeros where nothing is mapped. */
typedef struct MemoryCopy {
    uint32_t start;
    size_t size;
    uint8_t *bytes;
} MemoryCopy;

static MemoryCopy copy_memory(const Cpu *cpu, int64_t first, int64_t end)
{
    first = MAX(first, 0) & -PAGE;
    end = MIN(end, INT64_C(1) << 32);
    MemoryCopy copy = {(uint32_t)first, (size_t)MAX(end - first, 0), NULL};
    copy.bytes = alloc_zeroed(copy.size + 1);
    for (size_t at = 0; at < copy.size; at += PAGE)
        cpu_peek(cpu, copy.start + (uint32_t)at, copy.bytes + at, MIN(PAGE, copy.size - at));
    return copy;
}

/* A few may differ, where a loader has relocated an address or the program has patched itself. */
static bool probes_match(const CodeProbes *probes, const Cpu *cpu, uint32_t base)
{
    unsigned matches = 0;
    for (const CodeProbe *probe = probes->list; probe < probes->list + probes->count; probe++) {
        uint8_t bytes[PROBE_BYTES];
        matches += cpu_peek(cpu, base + probe->address, bytes, probe->length) == probe->length &&
                   memcmp(bytes, probe->bytes, probe->length) == 0;
    }
    return 3 * matches >= 2 * probes->count;
}

bool placement_holds(const GuestProgram *program, const Cpu *cpu, const ProgramPlacement *placement)
{
    return placement->known &&
           probes_match(&placement->probes, cpu, placement->bases[program->code_object]);
}

typedef struct CodeSearch {
    const GuestProgram *program;
    const Cpu *cpu;
    MemoryCopy memory;
    int64_t lowest, highest; /* of the bases to try */
    uint32_t base;
    CodeProbes probes;
} CodeSearch;

static bool may_be_base(const CodeSearch *search, int64_t base)
{
    return base >= search->lowest && base <= search->highest;
}

static bool find_by_bytes(CodeSearch *search)
{
    const MemoryCopy *memory = &search->memory;
    const uint8_t *end = memory->bytes + memory->size;
    const CodeProbes *probes = &search->program->probes;
    search->probes = *probes;
    if (may_be_base(search, 0) && probes_match(probes, search->cpu, 0))
        return true;
    /* One of the first third must match. */
    for (const CodeProbe *probe = probes->list; probe <= probes->list + probes->count / 3; probe++)
        for (const uint8_t *at = memory->bytes;
             (at = memmem(at, (size_t)(end - at), probe->bytes, probe->length)); at++) {
            int64_t base = (int64_t)memory->start + (at - memory->bytes) - probe->address;
            search->base = (uint32_t)base;
            if (may_be_base(search, base) && probes_match(probes, search->cpu, search->base))
                return true;
        }
    return false;
}

/* An instruction, and the address that it calls or reads. */
typedef struct Reference {
    uint32_t to, from;
} Reference;

typedef struct ImageReferences {
    Reference *list; /* sorted, with one entry for each target */
    size_t count, room;
} ImageReferences;

static void add_reference(ImageReferences *references, uint32_t to, uint32_t from)
{
    if (references->count == references->room) {
        references->room = 2 * references->room + 256;
        references->list = alloc_resize(references->list, references->room * sizeof(Reference));
    }
    references->list[references->count++] = (Reference){to, from};
}

static int by_target(const void *one, const void *other)
{
    const Reference *a = one, *b = other;
    if (a->to != b->to)
        return a->to < b->to ? -1 : 1;
    return (a->from > b->from) - (a->from < b->from);
}

static void keep_distinct_targets(ImageReferences *references)
{
    if (!references->count)
        return;
    qsort(references->list, references->count, sizeof(Reference), by_target);
    size_t kept = 1;
    for (size_t i = 1; i < references->count; i++)
        if (references->list[i].to != references->list[kept - 1].to)
            references->list[kept++] = references->list[i];
    references->count = kept;
}

/* Every byte that looks like a direct call, whether or not an instruction starts there. */
static ImageReferences find_calls(const MemoryCopy *memory, const GuestProgram *program)
{
    ImageReferences calls = {0};
    for (size_t at = 0; at + 5 <= memory->size; at++) {
        const uint8_t *code = memory->bytes + at;
        uint32_t from = memory->start + (uint32_t)at, to;
        if (*code == OPCODE_CALL)
            to = program->is_16_bit ? from + 3 + (uint32_t)(int16_t)load_le16(code + 1)
                                    : from + 5 + load_le32(code + 1);
        else if (*code == OPCODE_CALL_FAR && program->is_16_bit)
            to = load_le16(code + 3) * (uint32_t)PARAGRAPH + load_le16(code + 1);
        else
            continue;
        if (MIN(to - from, from - to) < program->code_bytes)
            add_reference(&calls, to, from);
    }
    keep_distinct_targets(&calls);
    return calls;
}

/* A sample of an object's functions or variables, by their address modulo 16. */
typedef struct Voters {
    uint32_t addresses[PARAGRAPH][MAX_VOTERS];
    unsigned counts[PARAGRAPH], total;
} Voters;

static void choose_voters(Voters *voters, const GuestProgram *program, unsigned object)
{
    size_t stride = program->symbol_count / MAX_VOTERS + 1;
    const ProgramSymbol *last = NULL;
    for (size_t i = 0; i < program->symbol_count; i += stride) {
        const ProgramSymbol *symbol = &program->symbols[i];
        if (symbol->object != object || (object == program->code_object && !symbol->is_code) ||
            (last && last->address == symbol->address))
            continue;
        unsigned residue = symbol->address % PARAGRAPH;
        voters->addresses[residue][voters->counts[residue]++] = symbol->address;
        voters->total++;
        last = symbol;
    }
}

/*
 * Each pair of a reference and a symbol votes for the base that makes them equal. Loaders align a
 * base to a paragraph or more. Returns the winner's share of the symbols.
 */
static double vote(const GuestProgram *program, unsigned object, const ImageReferences *references,
                   int64_t lowest, int64_t highest, uint32_t *winner)
{
    Voters voters = {0};
    choose_voters(&voters, program, object);
    uint16_t *votes = alloc_zeroed((size_t)((highest - lowest) / PARAGRAPH + 1) * sizeof *votes);
    unsigned most = 0;
    for (size_t i = 0; i < references->count; i++) {
        uint32_t to = references->list[i].to, residue = to % PARAGRAPH;
        for (unsigned voter = 0; voter < voters.counts[residue]; voter++) {
            int64_t base = (int64_t)to - voters.addresses[residue][voter];
            if (base < lowest || base > highest)
                continue;
            unsigned count = ++votes[(base - lowest) / PARAGRAPH];
            if (count > most || (count == most && base % PAGE == 0)) {
                most = count;
                *winner = (uint32_t)base;
            }
        }
    }
    free(votes);
    return most ? (double)most / voters.total : 0;
}

static void add_probe(CodeSearch *search, uint32_t from)
{
    const uint8_t *code = search->memory.bytes + (from - search->memory.start);
    CodeProbe *probe = &search->probes.list[search->probes.count++];
    *probe = (CodeProbe){
        from - search->base, *code == OPCODE_CALL && search->program->is_16_bit ? 3 : 5, {0}};
    memcpy(probe->bytes, code, probe->length);
}

static bool calls_function(const CodeSearch *search, const Reference *call)
{
    const GuestProgram *program = search->program;
    uint32_t address = call->to - search->base;
    const ProgramSymbol *symbol = program_symbol_at(program, program->code_object, address);
    return symbol && symbol->is_code && symbol->address == address;
}

/*
 * How many bits of evidence the calls give for `search->base`: minus the logarithm of the chance
 * that other code would call so many of these addresses. It also takes probes of the matching
 * calls.
 */
static double weigh_base(CodeSearch *search, const ImageReferences *calls)
{
    const GuestProgram *program = search->program;
    double functions[PARAGRAPH] = {0}, bits = 0;
    for (size_t i = 0; i < program->symbol_count; i++)
        functions[program->symbols[i].address % PARAGRAPH] += program->symbols[i].is_code;

    ImageReferences matches = {0};
    size_t targets = 0;
    for (size_t i = 0; i < calls->count; i++) {
        const Reference *call = &calls->list[i];
        if (call->to - search->base - program->code_start >= program->code_bytes)
            continue;
        targets++;
        if (calls_function(search, call)) {
            add_reference(&matches, call->to, call->from);
            bits += log2((double)program->code_bytes / PARAGRAPH / functions[call->to % PARAGRAPH]);
        }
    }
    search->probes.count = 0;
    for (size_t i = 0; i < matches.count; i++) {
        /* Chance has this many ways to choose which targets match. */
        bits -= log2((double)(targets - i) / (double)(i + 1));
        if (i * MAX_PROBES >= search->probes.count * matches.count)
            add_probe(search, matches.list[i].from);
    }
    free(matches.list);
    return bits;
}

static bool find_by_calls(CodeSearch *search)
{
    const GuestProgram *program = search->program;
    ImageReferences calls = find_calls(&search->memory, program);
    bool is_linked_absolutely = !program->is_16_bit && !program->code_object;
    bool found =
        calls.count &&
        vote(program, program->code_object, &calls, search->lowest, search->highest,
             &search->base) > 0 &&
        weigh_base(search, &calls) >=
            (is_linked_absolutely && !search->base ? MIN_BITS_AT_LINKED_ADDRESS : MIN_BITS);
    free(calls.list);
    return found;
}

void placement_find_data(const GuestProgram *program, const Cpu *cpu, ProgramPlacement *placement)
{
    enum { REACH = 16 << 20 };
    if (program->symbols[0].object == program->symbols[program->symbol_count - 1].object)
        return;
    int64_t code = (uint32_t)(placement->bases[program->code_object] + program->code_start);
    MemoryCopy memory = copy_memory(cpu, code, code + program->code_bytes);
    ImageReferences operands = {0};
    for (size_t at = 0; at + 4 <= memory.size; at++) {
        uint32_t value = load_le32(memory.bytes + at);
        /* Small numbers are constants, and no extender loads below 64 KiB. */
        if (value > UINT16_MAX && llabs(value - code) < REACH)
            add_reference(&operands, value, 0);
    }
    keep_distinct_targets(&operands);
    for (unsigned object = 0; object < PROGRAM_MAX_OBJECTS; object++) {
        size_t symbols = 0;
        for (size_t i = 0; i < program->symbol_count; i++)
            symbols += program->symbols[i].object == object;
        /* A handful of addresses would fit anywhere. */
        if (object != program->code_object && symbols >= 8 &&
            vote(program, object, &operands, code - REACH, code + REACH,
                 &placement->bases[object]) >= 0.25)
            placement->known |= 1u << object;
    }
    free(operands.list);
    free(memory.bytes);
}

bool placement_find(const GuestProgram *program, const Cpu *cpu, uint32_t first, uint32_t last,
                    ProgramPlacement *placement)
{
    int64_t bytes = program->code_bytes;
    if (!bytes)
        return false;
    CodeSearch search = {program, cpu, copy_memory(cpu, first - bytes, last + bytes),
                         .lowest = first - bytes + 1 - program->code_start,
                         .highest = (int64_t)last - program->code_start};
    bool found = program->probes.count ? find_by_bytes(&search) : find_by_calls(&search);
    free(search.memory.bytes);
    if (!found)
        return false;
    *placement = (ProgramPlacement){.known = 1u << program->code_object, .probes = search.probes};
    placement->bases[program->code_object] = search.base;
    placement_find_data(program, cpu, placement);
    return true;
}

bool placement_find_anywhere(const GuestProgram *program, const Cpu *cpu,
                             ProgramPlacement *placement)
{
    /* Each search reads whole programs at its edges, so a part of one cannot outvote the whole. */
    enum { CHUNK = 4 << 20 };
    for (uint64_t first = 0; first >> 32 == 0; first += CHUNK) {
        uint8_t byte;
        bool is_mapped = false;
        for (uint32_t at = 0; at < CHUNK && !is_mapped; at += PAGE)
            is_mapped = cpu_peek(cpu, (uint32_t)first + at, &byte, 1);
        if (is_mapped &&
            placement_find(program, cpu, (uint32_t)first, (uint32_t)first + CHUNK - 1, placement))
            return true;
    }
    return false;
}
