/* A line for each frame as it ends, then the summary. */
#include <inttypes.h>
#include <stdlib.h>

#include "app/profile/profile.h"

enum { LISTED = 5 };

static double milliseconds(Clock clocks)
{
    return 1000.0 * (double)clocks / CLOCK_HZ;
}

void profile_print_frame(const ProfileResults *results, const ProfileFrame *frame, FILE *to)
{
    const ProfileCounts *sums = &frame->sums;
    bool has_cpu = results->profiler->hotspots;
    if (frame->frame == 1)
        fprintf(to, "frame       ms triangles %4s both voodoo retrace idle  ddr  verdict\n",
                has_cpu ? "cpu" : "host");
    static const int widths[SHARES] = {4, 4, 6, 7, 4};
    fprintf(to, "%5" PRIu64 "%c %7.2f %9" PRIu64, frame->frame,
            frame->is_partial || !profile_frames_shown(sums) ? '*' : ' ',
            milliseconds(sums->clocks), sums->triangles);
    for (ProfileShare share = 0; share < SHARES; share++)
        fprintf(to, " %*.0f%%", widths[share] - 1, percent_of(sums->shares[share], sums->clocks));
    fprintf(to, " %3.0f%%  %s\n",
            percent_of(MAX(sums->cpu_contention, sums->voodoo_contention), sums->clocks),
            profile_verdict(sums, has_cpu).sentence.text);
    fflush(to);
}

typedef struct NamedClocks {
    const char *name;
    Clock clocks;
} NamedClocks;

/* Lists the parts from the largest down to `least` percent, and zeroes those that it lists. */
static Phrase list_parts(NamedClocks *parts, size_t count, Clock whole, double least)
{
    Phrase list = {""};
    for (;;) {
        NamedClocks *greatest = parts;
        for (NamedClocks *part = parts; part < parts + count; part++)
            greatest = part->clocks > greatest->clocks ? part : greatest;
        if (percent_of(greatest->clocks, whole) < least)
            return list;
        phrase_add(&list, "%s%s %.0f%%", *list.text ? ", " : "", greatest->name,
                   percent_of(greatest->clocks, whole));
        greatest->clocks = 0;
    }
}

static void print_time(const Profiler *profiler, FILE *to)
{
    const ProfileCounts *total = &profiler->total;
    NamedClocks parts[CAUSES] = {0};
    for (ProfileShare share = 0; share < SHARES; share++)
        parts[share] = (NamedClocks){profile_share_name(share), total->shares[share]};
    prose(to, "Time", "%s", list_parts(parts, SHARES, total->clocks, 0.5).text);

    for (VoodooCause cause = 0; cause < CAUSES; cause++)
        parts[cause] = (NamedClocks){sst_cause_name(cause), total->voodoo[cause]};
    prose(to, "Voodoo", "%s", list_parts(parts, CAUSES, total->clocks, 0.5).text);
    if (!profiler->hotspots) {
        prose(to, "CPU",
              "Absent, and so is scan-out: a trace plays on the Voodoo alone, with the "
              "DDR to itself and the test bench's quick retrace.");
        return;
    }
    _Static_assert(REASON_COUNT + 1 <= CAUSES, "the reasons and polling have room");
    parts[REASON_COUNT] = (NamedClocks){"polling", 0};
    for (CpuReason reason = 0; reason < REASON_COUNT; reason++) {
        parts[reason] =
            (NamedClocks){cpu_reason_name(reason), total->cpu[reason] - total->polling[reason]};
        parts[REASON_COUNT].clocks += total->polling[reason];
    }
    prose(to, "CPU", "%s", list_parts(parts, REASON_COUNT + 1, total->clocks, 0.5).text);
    prose(to, "DDR", "Contention costs the CPU about %.1f%% of the time, and the Voodoo %.1f%%.",
          percent_of(total->cpu_contention, total->clocks),
          percent_of(total->voodoo_contention, total->clocks));
}

static Phrase main_reasons(const CodeSite *site)
{
    enum { LEAST_PERCENT = 5 };
    NamedClocks parts[REASON_COUNT];
    for (CpuReason reason = 0; reason < REASON_COUNT; reason++)
        parts[reason] = (NamedClocks){cpu_reason_name(reason), site->reasons[reason]};
    return list_parts(parts, REASON_COUNT, site->clocks, LEAST_PERCENT);
}

/* "0008:00001234", and its name if it has one. */
static Phrase describe_site(const CodeSite *site, bool with_line)
{
    Phrase text = profile_site_address(site);
    if (site->symbol.name)
        phrase_add(
            &text, " %s",
            (with_line ? symbols_name_and_line : symbols_name)(site->symbol, site->place.linear)
                .text);
    return text;
}

static void print_sites(const Profiler *profiler, FILE *to)
{
    CodeSite sites[LISTED];
    Clock whole = profiler->total.clocks;
    size_t count = hotspots_routines(profiler->hotspots, sites, LISTED);
    for (size_t i = 0; i < count; i++)
        prose(to, i ? "" : "Routines", "%4.1f%%  %s  %s; %.1f%% with callees",
              percent_of(sites[i].clocks, whole), describe_site(&sites[i], false).text,
              main_reasons(&sites[i]).text, percent_of(sites[i].inclusive, whole));
    count = hotspots_addresses(profiler->hotspots, sites, LISTED);
    for (size_t i = 0; i < count; i++)
        prose(to, i ? "" : "Addresses", "%4.1f%%  %s  %s: %s", percent_of(sites[i].clocks, whole),
              describe_site(&sites[i], true).text, sites[i].text, main_reasons(&sites[i]).text);
}

static void print_call_tree(const Profiler *profiler, FILE *to)
{
    enum { LEAST_PERCENT = 3, MOST_ROWS = 40 };
    Clock whole = profiler->total.clocks;
    CallTreeRows rows =
        call_tree_rows(hotspots_tree(profiler->hotspots), whole * LEAST_PERCENT / 100);
    fprintf(to, "%-14s %6s %6s %8s\n", "Call tree", "total", "self", "calls");
    for (const CallTreeRow *row = rows.list; row < rows.list + MIN(rows.count, MOST_ROWS); row++)
        fprintf(to, "%14s %5.1f%% %5.1f%% %8" PRIu64 "  %*s%s\n", "",
                percent_of(row->inclusive, whole), percent_of(row->self, whole), row->calls,
                2 * (int)row->depth, "",
                profile_site_name(hotspots_site(profiler->hotspots, row->routine)).text);
    if (rows.count > MOST_ROWS)
        fprintf(to, "%14s (--html shows the rest)\n", "");
    free(rows.list);
}

/* The debugger shows the clock that ran last, so `at clock` is the one after the triangle's first.
 */
static void print_triangles(const ProfileResults *results, FILE *to)
{
    const CostlyTriangle *triangle = results->profiler->triangles;
    for (size_t i = 0; i < LISTED && triangle->clocks; i++, triangle++)
        fprintf(to,
                "%-14s %" PRIu64 " at clock %" PRIu64 ", from %" PRIu64 "clk: %" PRIu64
                " clocks, %s, %s %.0f%%\n",
                i ? "" : "Triangles", triangle->number, triangle->clock + 1,
                triangle->clock - results->origin, triangle->clocks,
                phrase_count(triangle->pixels, "pixel").text, sst_cause_name(triangle->loss),
                percent_of(triangle->loss_clocks, triangle->clocks));
}

void profile_print_summary(const ProfileResults *results, FILE *to)
{
    const Profiler *profiler = results->profiler;
    const ProfileCounts *total = &profiler->total;
    Phrase rate = {""}, verdicts = {""};
    if (profile_frames_shown(total) > 1)
        rate = phrase(", %.1f frames a second", profiler_frame_rate(profiler));
    for (Bottleneck bottleneck = 0; bottleneck < BOTTLENECKS; bottleneck++)
        if (profiler->verdicts[bottleneck])
            phrase_add(&verdicts, "%s%" PRIu64 " %s", *verdicts.text ? ", " : "",
                       profiler->verdicts[bottleneck], profile_bottleneck_name(bottleneck));

    fputs("(* is not a whole frame from one swap or page flip to the next)\n\n", to);
    prose(to, "Profile", "%s: %.2f ms, %s%s, %s%s", results->name, milliseconds(total->clocks),
          total->flips ? phrase("%s, ", phrase_count(total->flips, "page flip").text).text : "",
          phrase_count(total->swaps, "swap").text, phrase_count(total->triangles, "triangle").text,
          rate.text);
    prose(to, "Verdict", "%s", profile_verdict(total, profiler->hotspots).sentence.text);
    prose(to, "Frames", "%s", verdicts.text);
    print_time(profiler, to);
    if (profiler->hotspots) {
        print_sites(profiler, to);
        print_call_tree(profiler, to);
    }
    print_triangles(results, to);
}
