/* One page that needs no other file: the worst first, each trace with its pictures. */
#include <inttypes.h>
#include <stdlib.h>

#include "app/regress/regress.h"

static const char STYLE[] =
    ":root{color-scheme:light dark;--line:#8884;--dim:#888}\n"
    "body{font:15px/1.45 system-ui,sans-serif;max-width:1400px;margin:24px auto;padding:0 16px}\n"
    "h1{font-size:22px;margin:0}p{margin:6px 0}.dim,figcaption{color:var(--dim)}\n"
    "nav{display:flex;flex-wrap:wrap;gap:14px;align-items:center;margin:16px 0}\n"
    "nav label,summary{cursor:pointer}input[type=search]{font:inherit;margin-left:auto}\n"
    ".badge{background:var(--tint);color:#fff;border-radius:4px;padding:1px 8px;font-size:13px;"
    "font-weight:600;text-align:center}\n"
    ".error{--tint:#8250df}.fail{--tint:#cf222e}.new{--tint:#0969da}.known{--tint:#9a6700}"
    ".unchanged{--tint:#57606a}.pass{--tint:#1a7f37}\n"
    "summary,.heading{display:grid;grid-template-columns:76px 1fr 2fr 130px 110px 170px;gap:12px;"
    "align-items:baseline;padding:6px 4px}\n"
    "summary>*{overflow-wrap:anywhere}summary:hover{background:#8882}.heading{color:var(--dim)}\n"
    "details{border-top:1px solid var(--line)}details>div{padding:0 4px 14px}\n"
    ".number,td{text-align:right;font-variant-numeric:tabular-nums}\n"
    ".up{color:#e5534b}.down{color:#2da44e}\n"
    ".pictures{display:grid;grid-template-columns:repeat(3,1fr);gap:12px}figure{margin:0}\n"
    "img{width:100%;image-rendering:pixelated;cursor:zoom-in;display:block;background:#000}\n"
    "table{border-collapse:collapse;margin-top:10px;font-size:13px}th{text-align:left}"
    "td,th{border:1px solid var(--line);padding:1px 10px}\n"
    "dialog{max-width:96vw;max-height:96vh;padding:8px;border:0}"
    "dialog::backdrop{background:#000c}dialog img{width:auto;cursor:pointer}\n"
    "@media(max-width:900px){summary{grid-template-columns:76px 1fr}.heading{display:none}"
    ".pictures{grid-template-columns:1fr}}\n";

/* The filters, and a viewer that flips between a trace's pictures and names the pixel. */
static const char SCRIPT[] =
    "const all = s => [...document.querySelectorAll(s)];\n"
    "const search = document.querySelector('[type=search]');\n"
    "document.querySelector('nav').oninput = () => {\n"
    "  const shown = all('nav :checked').map(box => box.value);\n"
    "  for (const row of all('details'))\n"
    "    row.hidden = !shown.includes(row.className) ||\n"
    "      "
    "!row.querySelector('b').textContent.toLowerCase().includes(search.value.toLowerCase());\n"
    "};\n"
    "const viewer = document.querySelector('dialog'), [title, large] = viewer.children;\n"
    "let set, at, zoom, spot = '';\n"
    "const name = () => title.textContent = `${set[at].alt} ${spot}`;\n"
    "function show(step) {\n"
    "  at = (at + step + set.length) % set.length;\n"
    "  large.src = set[at].src;\n"
    "  large.style.width = set[at].naturalWidth * zoom + 'px';\n"
    "  name();\n"
    "}\n"
    "for (const image of all('figure img')) image.onclick = () => {\n"
    "  set = [...image.closest('.pictures').querySelectorAll('img')];\n"
    "  at = set.indexOf(image);\n"
    "  zoom = Math.max(1, Math.floor(Math.min(innerWidth * .94 / image.naturalWidth,\n"
    "                                         innerHeight * .88 / image.naturalHeight)));\n"
    "  show(0);\n"
    "  viewer.showModal();\n"
    "};\n"
    "viewer.onclick = e => e.target === large ? show(1) : viewer.close();\n"
    "viewer.onkeydown = e => {\n"
    "  zoom = Math.max(1, zoom + ({'+': 1, '=': 1, '-': -1}[e.key] || 0));\n"
    "  show({ArrowRight: 1, ArrowLeft: -1}[e.key] || 0);\n"
    "};\n"
    "large.onmousemove = e => {\n"
    "  spot = `at ${Math.floor(e.offsetX / zoom)},${Math.floor(e.offsetY / zoom)}`;\n"
    "  name();\n"
    "};\n";

static void put_pictures(const Case *test, FILE *to)
{
    static const char *const captions[PICTURE_COUNT] = {
        "Expected", "Actual", "Difference: yellow is one step, red is more"};
    fputs("<div class=pictures>", to);
    for (size_t role = 0; role < PICTURE_COUNT; role++) {
        if (!test->pictures[role].data)
            continue;
        fprintf(to, "<figure><figcaption>%s</figcaption><img alt=\"%s\" src=\"", captions[role],
                captions[role]);
        put_png_uri(to, &test->pictures[role]);
        fputs("\"></figure>\n", to);
    }
    fputs("</div>\n", to);
}

static void put_differences(const Differences *differences, FILE *to)
{
    if (!differences->count)
        return;
    fputs("<table><tr><th>Column<th>Expected<th>Actual\n", to);
    for (size_t i = 0; i < differences->count; i++) {
        const Difference *difference = &differences->list[i];
        fputs("<tr><th>", to);
        put_markup(to, difference->column);
        fprintf(to, "<td>%s<td>%s\n", difference->expected.text, difference->actual.text);
    }
    fputs("</table>\n", to);
}

static void put_figures(const Case *test, FILE *to)
{
    Figure before = test->before.mismatches, now = test->now.mismatches;
    fputs("<span class=number>", to);
    if (before.known && now.known && before.value != now.value)
        fprintf(to, "%" PRIu64 " &rarr; ", before.value);
    if (now.known)
        fprintf(to, "%" PRIu64, now.value);
    fputs("</span><span class=number>", to);
    if (test->now.clocks.known)
        fprintf(to, "%" PRIu64, test->now.clocks.value);
    double percent;
    if (clocks_change_percent(test, &percent))
        fprintf(to, "</span><span class=\"number %s\">%+" PRId64 " (%+.2f%%)</span>",
                percent > 0 ? "up" : "down",
                (int64_t)(test->now.clocks.value - test->expected_clocks.value), percent);
    else
        fprintf(to, "</span><span class=\"number dim\">%s</span>",
                test->now.clocks.known && test->expected_clocks.known ? "0" : "");
}

static void put_note(FILE *to, const char *lead, const char *text)
{
    if (!text || !*text)
        return;
    fprintf(to, "<p class=dim>%s ", lead);
    put_markup(to, text);
    fputs("</p>\n", to);
}

static void put_case(const Case *test, FILE *to)
{
    const char *verdict = verdict_name(test->verdict);
    fprintf(to, "<details class=%s%s><summary><span class=badge>%s</span><b>", verdict,
            test->verdict == VERDICT_FAIL ? " open" : "", verdict);
    put_markup(to, test->label);
    fputs("</b><span>", to);
    put_markup(to, test->detail);
    fputs("</span>", to);
    put_figures(test, to);
    fputs("</summary><div>\n", to);
    put_note(to, "Compared with", test->against);
    put_note(to, "Began from", test->state);
    put_pictures(test, to);
    put_differences(&test->differences, to);
    fputs("</div></details>\n", to);
}

static void put_top(const Run *run, FILE *to)
{
    char *summary = run_summary(run);
    fprintf(to,
            "<!DOCTYPE html>\n<html lang=en><meta charset=utf-8>\n"
            "<meta name=viewport content=\"width=device-width\">\n"
            "<title>z486xl regress: %s</title>\n<style>\n%s</style>\n<h1>%s</h1>\n"
            "<p class=dim>z486xl " Z486XL_VERSION ", %s timing, %s rules, %.1f s. "
            "Click a row for its pictures and a picture to enlarge it; "
            "then the arrow keys flip, and + and - zoom.</p>\n<nav>\n",
            summary, STYLE, summary, run->config->timing == TIMING_EXACT ? "exact" : "fast",
            run->config->rules == SST_RULES_ZSST ? "zsst" : "sst1", run->seconds);
    free(summary);
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        const char *name = verdict_name(verdict);
        if (verdict_total(run, verdict))
            fprintf(to,
                    "<label class=%s><input type=checkbox value=%s checked> "
                    "<span class=badge>%zu %s</span></label>\n",
                    name, name, verdict_total(run, verdict), name);
    }
    fputs("<input type=search placeholder=\"Find a trace\" aria-label=\"Find a trace\"></nav>\n"
          "<div class=heading><span>Status</span><span>Trace</span><span>Detail</span>"
          "<span class=number>Mismatches</span><span class=number>Clocks</span>"
          "<span class=number>Change in clocks</span></div>\n",
          to);
}

void write_html(const void *content, FILE *to)
{
    const Run *run = content;
    put_top(run, to);
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        for (size_t i = 0; i < run->count; i++)
            if (run->cases[i].verdict == verdict)
                put_case(&run->cases[i], to);
    fprintf(to, "<dialog><p></p><img alt=\"\"></dialog>\n<script>\n%s</script>\n</html>\n", SCRIPT);
}
