#include "oracle/host.h"

#include <asm/ldt.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

#include "cpu/interrupt.h"
#include "support/test.h"

enum { CODE16, CODE32, STACK16, STACK32, DATA_DS, DATA_ES, DATA_GS };

typedef struct Arena {
    uint8_t code[SEGMENT_BYTES], data[DATA_BYTES], signal_stack[0x20000];
} Arena;

static const int signals[] = {SIGUSR1, SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP};
static const int register_slots[8] = {REG_RAX, REG_RCX, REG_RDX, REG_RBX,
                                      REG_RSP, REG_RBP, REG_RSI, REG_RDI};

/* A signal handler can be given nothing but a global. */
static struct {
    Arena *arena;
    Context *context;
    int vector;
    sigjmp_buf back;
    struct sigaction old_actions[COUNT_OF(signals)];
    stack_t old_stack;
} host;

static uint16_t selector(unsigned entry)
{
    return (uint16_t)(entry << 3 | 7);
}

/* Rewrites the interrupted state, so that the handler returns into the instruction. */
static void enter(greg_t *slots, const Context *context)
{
    for (unsigned i = 0; i < COUNT_OF(register_slots); i++)
        slots[register_slots[i]] = context->registers[i];
    slots[REG_RIP] = context->eip;
    slots[REG_EFL] = context->eflags;
    slots[REG_CSGSFS] =
        selector(CODE16 + context->code32) | (greg_t)selector(STACK16 + context->stack32) << 48;
    __asm__ volatile("mov %0, %%ds; mov %1, %%es; mov %2, %%gs" ::"r"(selector(DATA_DS)),
                     "r"(selector(DATA_ES)), "r"(selector(DATA_GS)));
}

static void on_signal(int number, UNUSED siginfo_t *info, void *interrupted)
{
    greg_t *slots = ((ucontext_t *)interrupted)->uc_mcontext.gregs;
    if (number == SIGUSR1) {
        enter(slots, host.context);
        return;
    }
    for (unsigned i = 0; i < COUNT_OF(register_slots); i++)
        host.context->registers[i] = (uint32_t)slots[register_slots[i]];
    host.context->eip = (uint32_t)slots[REG_RIP];
    host.context->eflags = (uint32_t)slots[REG_EFL] & ~(FLAG_TF | FLAG_RF);
    host.vector = (int)slots[REG_TRAPNO];
    siglongjmp(host.back, 1);
}

static bool describe(unsigned entry, const uint8_t *base)
{
    struct user_desc descriptor = {
        .entry_number = entry,
        .base_addr = (unsigned)(uintptr_t)base,
        .limit = SEGMENT_BYTES - 1,
        .seg_32bit = entry != CODE16 && entry != STACK16,
        .contents = entry <= CODE32 ? MODIFY_LDT_CONTENTS_CODE : MODIFY_LDT_CONTENTS_DATA,
    };
    return syscall(SYS_modify_ldt, 1, &descriptor, sizeof descriptor) == 0;
}

uint8_t *host_open(void)
{
    Arena *arena = mmap(NULL, sizeof *arena, PROT_READ | PROT_WRITE | PROT_EXEC,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_32BIT, -1, 0);
    if (arena == MAP_FAILED || !describe(CODE16, arena->code) || !describe(CODE32, arena->code) ||
        !describe(STACK16, arena->data + SS_BASE) || !describe(STACK32, arena->data + SS_BASE) ||
        !describe(DATA_DS, arena->data + DS_BASE) || !describe(DATA_ES, arena->data + ES_BASE) ||
        !describe(DATA_GS, arena->data + GS_BASE))
        skip_because("the host's kernel does not let a process make its own segments");
    host.arena = arena;
    memset(arena->code, OPCODE_HLT, sizeof arena->code);

    stack_t stack = {.ss_sp = arena->signal_stack, .ss_size = sizeof arena->signal_stack};
    assert_int_equal(sigaltstack(&stack, &host.old_stack), 0);
    struct sigaction action = {.sa_sigaction = on_signal,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    for (unsigned i = 0; i < COUNT_OF(signals); i++)
        assert_int_equal(sigaction(signals[i], &action, &host.old_actions[i]), 0);
    return arena->data;
}

void host_close(void)
{
    for (unsigned i = 0; i < COUNT_OF(signals); i++)
        sigaction(signals[i], &host.old_actions[i], NULL);
    sigaltstack(&host.old_stack, NULL);
    munmap(host.arena, sizeof *host.arena);
}

/* A branch is stopped by the trap flag. Anything else could see that flag, and meets a HLT. */
int host_step(Context *context, const uint8_t *bytes, unsigned length, bool branch)
{
    uint32_t next = context->eip + length;
    uint8_t *code = host.arena->code + context->eip;
    assert_true(next < SEGMENT_BYTES);
    memcpy(code, bytes, length);
    context->eflags |= branch * FLAG_TF;
    host.context = context;
    if (!sigsetjmp(host.back, false))
        raise(SIGUSR1);
    memset(code, OPCODE_HLT, length);
    return (branch ? host.vector == VECTOR_DEBUG : context->eip == next) ? NO_FAULT : host.vector;
}
