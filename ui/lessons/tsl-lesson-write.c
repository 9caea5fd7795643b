/* A step as XML, which tsl-lesson-parse.c reads back. */
#include "lessons/tsl-lesson.h"

#include <string.h>

#include "export/tsl-settings-text.h"
#include "formats/tsl-number.h"
#include "formats/tsl-write.h"
#include "project/tsl-recipe-json.h"
#include "project/tsl-saved-work.h"

#define END "</lesson>"

/* Takes `value`, and leaves an empty one out. */
static void add_attribute(GString *xml, const char *name, GString *value)
{
    g_autofree char *text = g_strstrip(g_string_free(value, FALSE));
    g_autofree char *escaped = g_markup_escape_text(text, -1);
    g_autoptr(GString) legible = g_string_new(escaped);

    g_string_replace(legible, "&quot;", "\"", 0);
    if (*text)
        g_string_append_printf(xml, " %s='%s'", name, legible->str);
}

static void add_number(GString *words, const char *before, double value)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];

    g_string_append_printf(words, "%s%s ", before, tsl_format_double(value, digits));
}

static GString *spell_changes(const TslSettings *settings, const TslSettings *usual)
{
    GString *words = g_string_new(NULL);

    for (TslSettingId id = 0; id < TSL_N_SETTINGS; id++) {
        size_t n_values = 1;

        for (int source = 1; source < settings->n_sources; source++)
            if (tsl_settings_get(settings, id, (size_t)source) != tsl_settings_get(settings, id, 0))
                n_values = (size_t)settings->n_sources;

        g_autofree char *word = id == TSL_SETTING_START && settings->start == TSL_START_GIVEN
                                    ? g_strconcat("start=", settings->given_mixing, NULL)
                                    : tsl_spell_setting(settings, id, n_values);
        if (id != TSL_SETTING_THREADS && !tsl_settings_agree(settings, usual, id))
            g_string_append_printf(words, "%s ", word);
    }
    return words;
}

static void add_data(GString *xml, const TslRequest *request, const char *home)
{
    g_autofree char *json = request->recipe ? tsl_recipe_to_json(request->recipe, home) : NULL;
    g_autoptr(GRegex) breaks = g_regex_new("\n *", 0, 0, NULL);
    g_autofree char *line = json ? g_regex_replace_literal(breaks, json, -1, 0, "", 0, NULL) : NULL;
    GString *files = g_string_new(NULL);

    for (GStrv path = request->paths; path && *path; path++) {
        g_autoptr(GString) stored = g_string_new(tsl_path_to_stored(*path, home));

        g_string_replace(stored, " ", "%20", 0);
        g_string_append_printf(files, "%s ", stored->str);
    }
    add_attribute(xml, "example", g_string_new(request->example));
    add_attribute(xml, "mixture", g_string_new(line));
    add_attribute(xml, "files", files);
}

static void add_looks(GString *xml, const TslLessonStep *step)
{
    GString *rows = g_string_new(NULL);
    GString *panes = g_string_new(step->shows_settings ? "settings " : "");
    GString *centre = g_string_new(step->central_plot);
    GString *zoom = g_string_new(NULL);
    GString *knobs = g_string_new(NULL);

    for (TslRowId row = 0; row < TSL_N_ROWS; row++)
        if (step->rows & 1U << row)
            g_string_append_printf(rows, "%s ", tsl_row(row)->name);
    if (step->shows_plots)
        g_string_append(panes, step->plot ? step->plot : "plots");
    if (step->has_solo && !step->central_plot)
        g_string_printf(centre, "%s %zu", tsl_row(step->solo.row)->name, step->solo.index + 1);
    for (size_t i = 0; i < 3 && step->zoom > 0; i++)
        add_number(zoom, "", (double[]){step->zoom, step->focus.x, step->focus.y}[i]);
    for (TslKnob knob = 0; knob < TSL_N_KNOBS && g_str_equal(step->page, "priors"); knob++)
        if (tsl_law_setup_uses(&step->law, knob))
            add_number(g_string_append(knobs, tsl_knob_info(knob)->name), "=",
                       step->law.knobs[knob]);
    add_attribute(xml, "knobs", knobs);
    add_attribute(xml, "rows", rows);
    add_attribute(xml, "pane", panes);
    add_attribute(xml, "centre", centre);
    add_attribute(xml, "zoom", zoom);
    add_attribute(xml, "paused", g_string_new(step->is_paused ? "true" : ""));
}

/* Takes `value`, which is NULL for a default. */
static void add_option(GString *xml, const char *name, char *value)
{
    g_autofree char *element =
        value ? g_markup_printf_escaped("    <option name='%s' value='%s'/>\n", name, value) : NULL;

    g_string_append(xml, element ? element : "");
    g_free(value);
}

static char *spell_step(const TslLessonStep *step, const char *home)
{
    const TslRequest *request = &step->request;
    const TslSettings usual = tsl_lesson_step_usual_settings(step);
    GString *xml = g_string_new("\n  <step");

    add_attribute(xml, "page", g_string_new(step->page));
    add_data(xml, request, home);
    add_attribute(xml, "settings", spell_changes(&request->settings, &usual));
    add_looks(xml, step);
    g_string_append(xml, ">\n");
    for (TslReadOption option = 0; option < TSL_N_READ_OPTIONS; option++)
        add_option(xml, tsl_read_option_info(option)->name,
                   tsl_read_options_format(&request->reading, option));
    for (TslPrepareStep each = 0; each < TSL_N_PREPARE_STEPS; each++)
        add_option(xml, tsl_prepare_step_info(each)->name,
                   tsl_preparation_format(&request->preparation, each));
    if (request->spectra)
        add_option(xml, "spectra", g_strdup(tsl_path_to_stored(request->spectra, home)));
    for (size_t run = 0; run < step->line_up.n_runs; run++) {
        g_string_append(xml, "    <run");
        add_attribute(xml, "settings", spell_changes(&step->line_up.runs[run], &request->settings));
        g_string_append(xml, "/>\n");
    }
    for (TslStepText text = 0; text < TSL_N_STEP_TEXTS; text++) {
        g_autofree char *escaped = step->texts[text] ? tsl_xml_escape(step->texts[text]) : NULL;

        if (escaped)
            g_string_append_printf(xml, "    <%s>%s</%s>\n", tsl_step_text_names[text], escaped,
                                   tsl_step_text_names[text]);
    }
    return g_string_free(g_string_append(xml, "  </step>\n"), FALSE);
}

/* A lesson without steps, which is named as its file is. */
static char *begin_lesson(const char *path)
{
    g_autofree char *name = g_filename_display_basename(path);

    if (g_str_has_suffix(name, TSL_LESSON_SUFFIX) && strlen(name) > strlen(TSL_LESSON_SUFFIX))
        *strrchr(name, '.') = '\0';
    return g_markup_printf_escaped(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<lesson>\n  <title>%s</title>\n" END "\n",
        name);
}

bool tsl_lesson_append(const char *path, const TslLessonStep *step, GError **error)
{
    const bool is_new = !g_file_test(path, G_FILE_TEST_EXISTS);
    g_autoptr(TslLesson) before = is_new ? NULL : tsl_lesson_load(path, error);
    g_autofree char *text = is_new ? begin_lesson(path) : NULL;
    g_autofree char *addition = spell_step(step, path);

    if (!is_new && (!before || !g_file_get_contents(path, &text, NULL, error)))
        return false;

    g_autoptr(GString) xml = g_string_new(text);
    const char *end = g_strrstr(text, END);
    g_string_insert(xml, end ? end - text : -1, addition);

    g_autoptr(TslLesson) after = tsl_lesson_parse(xml->str, path, error);
    return after && tsl_write_bytes(path, xml->str, xml->len, NULL, error);
}
