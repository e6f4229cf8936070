/* The CPU's side: instructions, registers, calls and memory. */
#include "debug/history/past.h"
#include "debug/stepping/expression.h"
#include "debug/views/backtrace.h"
#include "debug/views/disassembly.h"
#include "debug/web/api.h"

enum { COMING_INSNS = 32, MEMORY_BYTES = 256 };

static json_t *insn_json(const Disassembly *code, CodePlace place)
{
    return json_pack("{sI ss so so}", "linear", JSON_INT(place.linear), "address",
                     code->address.text, "text", web_json_text(code->text.text), "where",
                     web_json_text(code->where.text));
}

static json_t *step_json(const Target *target, const CpuStep *step)
{
    Disassembly code = debug_disassemble(target, step_place(step));
    if (step->kind == CPU_STEP_HANDLER)
        code.text = phrase("interrupt 0x%02X", step->vector);
    json_t *insn = insn_json(&code, step_place(step)), *reasons = json_object();
    for (CpuReason reason = 0; reason < REASON_COUNT; reason++)
        if (step->counts[reason])
            json_object_set_new(reasons, cpu_reason_name(reason),
                                json_integer(step->counts[reason]));
    json_object_set_new(insn, "clock", json_integer(JSON_INT(step->clock)));
    json_object_set_new(insn, "reasons", reasons);
    return insn;
}

static json_t *list_coming(const Target *target)
{
    json_t *list = json_array();
    CodePlace place = debug_next_place(target_cpu(target));
    for (unsigned length = 1; length && json_array_size(list) < COMING_INSNS;) {
        Disassembly code = debug_disassemble(target, place);
        json_array_append_new(list, insn_json(&code, place));
        length = code.length;
        place.eip += length;
        place.linear += length;
    }
    return list;
}

static json_t *registers_json(const CpuRegisters *registers)
{
    json_t *all = json_object();
    for (unsigned i = 0; i < CPU_GENERAL_REGISTERS; i++)
        json_object_set_new(all, cpu_general_names[i], json_integer(registers->general[i]));
    json_object_set_new(all, "eip", json_integer(registers->eip));
    json_object_set_new(all, "eflags", json_integer(registers->eflags));
    for (unsigned i = 0; i < SEGMENT_COUNT; i++)
        json_object_set_new(all, cpu_segment_names[i], json_integer(registers->selectors[i]));
    return all;
}

/* A byte is null where there is no RAM or ROM. */
static json_t *memory_json(const Cpu *cpu, uint32_t address)
{
    json_t *bytes = json_array();
    for (uint32_t i = 0; i < MEMORY_BYTES; i++) {
        uint8_t byte;
        json_array_append_new(bytes, cpu_peek(cpu, address + i, &byte, 1) ? json_integer(byte)
                                                                          : json_null());
    }
    return json_pack("{sI so}", "address", JSON_INT(address), "bytes", bytes);
}

json_t *api_code(ApiCall *call)
{
    const Target *target = call->target;
    if (!target_require_cpu(target, &call->error))
        return NULL;
    PastSteps steps = history_steps(call->debugger);
    json_t *past = json_array();
    for (unsigned i = steps.count; i--;)
        json_array_append_new(past, step_json(target, &steps.list[i].step));
    CpuRegisters registers = cpu_registers(target_cpu(target));
    return json_pack("{so so so sb so}", "past", past, "coming", list_coming(target), "registers",
                     registers_json(&registers), "code32", registers.code32, "stack",
                     memory_json(target_cpu(target), registers.stack_top));
}

json_t *api_backtrace(ApiCall *call)
{
    if (!target_require_cpu(call->target, &call->error))
        return NULL;
    CallStack calls = view_call_stack(call->debugger);
    json_t *list = json_array();
    for (unsigned i = calls.depth; i--;) {
        Disassembly code = debug_disassemble(call->target, calls.frames[i].site);
        json_t *frame = insn_json(&code, calls.frames[i].site);
        json_object_set_new(frame, "inferred", json_boolean(calls.frames[i].is_recovered));
        json_array_append_new(list, frame);
    }
    return list;
}

json_t *api_memory(ApiCall *call)
{
    const char *text;
    uint32_t address;
    return target_require_cpu(call->target, &call->error) &&
                   api_take_text(call, "address", &text) &&
                   debug_expression_take_up_to(&text, call->target, "an address", UINT32_MAX,
                                               &address, &call->error) &&
                   words_end(text, &call->error)
               ? memory_json(target_cpu(call->target), address)
               : NULL;
}
