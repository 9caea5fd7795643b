#include "lessons/tsl-lesson.h"

#include <glib/gi18n-lib.h>

#include "plot/charts/tsl-plots.h"
#include "project/tsl-recipe-json.h"
#include "project/tsl-saved-work.h"

#define REQUIRED G_MARKUP_COLLECT_STRING
#define OPTIONAL (G_MARKUP_COLLECT_STRING | G_MARKUP_COLLECT_OPTIONAL)
#define FLAG (G_MARKUP_COLLECT_BOOLEAN | G_MARKUP_COLLECT_OPTIONAL)

typedef struct {
    TslLesson *lesson;
    TslLessonStep *step; /* that is being read, or NULL */
    GString *text;       /* of the present element */
    TslRequest data;     /* those named last, which serve until others are */
    const char *home;    /* the file's path */
} Parser;

typedef struct {
    const char *name;
    const char **keys, **values;
} Element;

#define COLLECT(element, error, ...)                                                       \
    g_markup_collect_attributes((element).name, (element).keys, (element).values, (error), \
                                __VA_ARGS__, G_MARKUP_COLLECT_INVALID)

G_GNUC_PRINTF(2, 3) static bool refuse(GError **error, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(G_MARKUP_ERROR, G_MARKUP_ERROR_INVALID_CONTENT,
                                                format, arguments));
    va_end(arguments);
    return false;
}

static bool refuse_value(GError **error, const char *attribute, const char *value)
{
    return refuse(error, _("The attribute “%s” cannot take “%s”."), attribute, value);
}

/* As xgettext normalises it. */
static char *collapse_spaces(const char *text)
{
    g_autoptr(GRegex) spaces = g_regex_new("[ \t\r\n]+", 0, 0, NULL);

    return g_strstrip(g_regex_replace_literal(spaces, text, -1, 0, " ", 0, NULL));
}

static GStrv split_words(const char *text)
{
    g_autofree char *words = collapse_spaces(text ? text : "");

    return g_strsplit(words, " ", -1);
}

bool tsl_settings_parse_words(TslSettings *settings, const char *words, GError **error)
{
    g_auto(GStrv) list = split_words(words);

    for (GStrv word = list; *word; word++) {
        g_auto(GStrv) pair = g_strsplit(*word, "=", 2);
        TslSettingId id = 0;

        while (id < TSL_N_SETTINGS && !g_str_equal(pair[0], tsl_setting_info(id)->name))
            id++;
        if (id == TSL_N_SETTINGS || !pair[1])
            return refuse_value(error, "settings", *word);
        if (!tsl_settings_parse(settings, id, pair[1], error))
            return false;
    }
    return true;
}

static TslRowId find_row(const char *name)
{
    TslRowId row = 0;

    while (row < TSL_N_ROWS && !g_str_equal(name, tsl_row(row)->name))
        row++;
    return row;
}

static bool read_number(const char *attribute, const char *text, double *number, GError **error)
{
    char *end = NULL;

    if (!text)
        return true;
    *number = g_ascii_strtod(text, &end);
    return (end != text && *end == '\0' && isfinite(*number)) ||
           refuse_value(error, attribute, text);
}

static bool read_rows(TslLessonStep *step, const char *names, GError **error)
{
    g_auto(GStrv) list = split_words(names);

    for (GStrv name = list; *name; name++) {
        if (find_row(*name) == TSL_N_ROWS)
            return refuse_value(error, "rows", *name);
        step->rows |= 1U << find_row(*name);
    }
    return true;
}

static bool read_panes(TslLessonStep *step, const char *names, GError **error)
{
    g_auto(GStrv) list = split_words(names);

    for (GStrv name = list; *name; name++) {
        if (tsl_plot_find(*name))
            step->plot = g_intern_string(*name);
        if (g_str_equal(*name, "settings"))
            step->shows_settings = true;
        else if (g_str_equal(*name, "plots") || tsl_plot_find(*name))
            step->shows_plots = true;
        else
            return refuse_value(error, "pane", *name);
    }
    return true;
}

/* A plot's name, or a row's with the number of one of its pictures. */
static bool read_centre(TslLessonStep *step, const char *text, GError **error)
{
    g_auto(GStrv) words = split_words(text);
    guint64 number = 0;

    if (!words[0] || (!words[1] && tsl_plot_find(words[0]))) {
        step->central_plot = g_intern_string(words[0]);
        return true;
    }
    if (g_strv_length(words) != 2 || find_row(words[0]) == TSL_N_ROWS ||
        !g_ascii_string_to_unsigned(words[1], 10, 1, TSL_MAX_CHANNELS, &number, NULL))
        return refuse_value(error, "centre", text);
    step->has_solo = true;
    step->solo = (TslPlaneId){find_row(words[0]), (size_t)number - 1};
    return true;
}

static bool read_zoom(TslLessonStep *step, const char *text, GError **error)
{
    g_auto(GStrv) words = split_words(text);

    return !words[0] ||
           (g_strv_length(words) == 3 && read_number("zoom", words[0], &step->zoom, NULL) &&
            read_number("zoom", words[1], &step->focus.x, NULL) &&
            read_number("zoom", words[2], &step->focus.y, NULL) && step->zoom >= 1) ||
           refuse_value(error, "zoom", text);
}

static bool read_knobs(TslLessonStep *step, const char *text, GError **error)
{
    g_auto(GStrv) words = split_words(text);

    step->law = tsl_law_setup_from(&step->request.settings);
    for (GStrv word = words; *word; word++) {
        g_auto(GStrv) pair = g_strsplit(*word, "=", 2);
        TslKnob knob = 0;
        double value = NAN;

        while (knob < TSL_N_KNOBS && !g_str_equal(pair[0], tsl_knob_info(knob)->name))
            knob++;
        if (knob == TSL_N_KNOBS || !read_number("knobs", pair[1], &value, NULL) ||
            !(value >= tsl_knob_info(knob)->min && value <= tsl_knob_info(knob)->max))
            return refuse_value(error, "knobs", *word);
        step->law.knobs[knob] = value;
    }
    return true;
}

/* Spaces in a path are spelt %20. */
static GStrv read_paths(const Parser *parser, const char *text)
{
    GStrv paths = split_words(text);

    for (GStrv path = paths; *path; path++) {
        g_autofree char *stored = *path;

        *path = g_strdup(tsl_path_from_stored(stored, parser->home));
    }
    if (!paths[0])
        g_clear_pointer(&paths, g_strfreev);
    return paths;
}

static bool read_data(Parser *parser, const char *example, const char *mixture, const char *files,
                      GError **error)
{
    TslRequest *data = &parser->data;

    if (!example && !mixture && !files)
        return true;
    tsl_request_clear(data);
    *data = (TslRequest){.example = g_intern_string(example)};
    if (example)
        return tsl_example_find(example, error);
    if (mixture) {
        data->recipe = g_new(TslRecipe, 1);
        return tsl_recipe_parse(data->recipe, mixture, parser->home, error);
    }
    data->paths = read_paths(parser, files);
    return data->paths || refuse_value(error, "files", files);
}

static bool begin_step(Parser *parser, Element element, GError **error)
{
    static const char *const pages[] = {"mixer", "priors", "separate", "review", "compare", NULL};
    const char *page, *example, *mixture, *files, *settings, *knobs, *rows, *pane, *centre, *zoom;
    gboolean is_paused = FALSE;

    if (!COLLECT(element, error, REQUIRED, "page", &page, OPTIONAL, "example", &example, OPTIONAL,
                 "mixture", &mixture, OPTIONAL, "files", &files, OPTIONAL, "settings", &settings,
                 OPTIONAL, "knobs", &knobs, OPTIONAL, "rows", &rows, OPTIONAL, "pane", &pane,
                 OPTIONAL, "centre", &centre, OPTIONAL, "zoom", &zoom, FLAG, "paused",
                 &is_paused) ||
        !read_data(parser, example, mixture, files, error))
        return false;
    if (!g_strv_contains(pages, page))
        return refuse_value(error, "page", page);

    TslLessonStep *step = parser->step = tsl_lesson_step_new(page);
    const TslRequest *data = &parser->data;
    g_ptr_array_add(parser->lesson->steps, step);
    step->is_paused = is_paused;
    if (data->recipe ? !g_str_equal(page, "priors")
                     : (data->example || data->paths) && tsl_lesson_step_needs_document(step))
        step->request = tsl_request_copy(data);
    else if (!g_str_equal(page, "priors"))
        return refuse(error, _("The page “%s” has no data to show."), page);
    step->request.settings = tsl_lesson_step_usual_settings(step);
    return tsl_settings_parse_words(&step->request.settings, settings, error) &&
           read_knobs(step, knobs, error) && read_rows(step, rows, error) &&
           read_panes(step, pane, error) && read_centre(step, centre, error) &&
           read_zoom(step, zoom, error);
}

/* How the step's data are read and prepared, by the command line's names. */
static bool read_option(Parser *parser, Element element, GError **error)
{
    TslRequest *request = &parser->step->request;
    const char *name, *value;

    if (!COLLECT(element, error, REQUIRED, "name", &name, REQUIRED, "value", &value))
        return false;
    for (TslReadOption option = 0; option < TSL_N_READ_OPTIONS; option++)
        if (g_str_equal(name, tsl_read_option_info(option)->name))
            return tsl_read_options_parse(&request->reading, option, value, error);
    for (TslPrepareStep step = 0; step < TSL_N_PREPARE_STEPS; step++)
        if (g_str_equal(name, tsl_prepare_step_info(step)->name))
            return tsl_preparation_parse(&request->preparation, step, value, error);
    if (!g_str_equal(name, "spectra"))
        return refuse_value(error, "name", name);
    request->spectra = tsl_path_from_stored(value, parser->home);
    return true;
}

static bool read_run(TslLessonStep *step, Element element, GError **error)
{
    TslLineUp *line_up = &step->line_up;
    const char *settings = NULL;

    if (line_up->n_runs == TSL_MOST_RUNS)
        return refuse(error, _("Only the Compare page has runs, from two to four."));
    line_up->runs[line_up->n_runs] = step->request.settings;
    return COLLECT(element, error, OPTIONAL, "settings", &settings) &&
           tsl_settings_parse_words(&line_up->runs[line_up->n_runs++], settings, error);
}

static bool read_claim(TslLessonStep *step, Element element, GError **error)
{
    const char *measure = NULL, *run = NULL, *with = NULL, *then = NULL, *mixture = NULL;
    const char *least = NULL, *most = NULL;
    guint64 number = 1;

    if (!COLLECT(element, error, REQUIRED, "of", &measure, OPTIONAL, "run", &run, OPTIONAL, "with",
                 &with, OPTIONAL, "then", &then, OPTIONAL, "mixture", &mixture, OPTIONAL, "least",
                 &least, OPTIONAL, "most", &most) ||
        (run &&
         !g_ascii_string_to_unsigned(run, 10, 1, MAX(step->line_up.n_runs, 1), &number, error)))
        return false;
    if (!least && !most)
        return refuse(error, _("The claim of “%s” has no bound."), measure);

    TslClaim claim = {g_intern_string(measure),
                      (size_t)number - 1,
                      g_intern_string(with),
                      g_intern_string(then),
                      g_intern_string(mixture),
                      -HUGE_VAL,
                      HUGE_VAL};
    if (!read_number("least", least, &claim.least, error) ||
        !read_number("most", most, &claim.most, error))
        return false;
    g_array_append_val(step->claims, claim);
    return true;
}

/* Where the text of such an element goes, or NULL. */
static char **find_text(Parser *parser, const char *name)
{
    TslLessonStep *step = parser->step;

    for (TslStepText text = 0; step && text < TSL_N_STEP_TEXTS; text++)
        if (g_str_equal(name, tsl_step_text_names[text]))
            return &step->texts[text];
    if (!step && g_str_equal(name, "title"))
        return &parser->lesson->title;
    return !step && g_str_equal(name, "summary") ? &parser->lesson->summary : NULL;
}

static void on_start(GMarkupParseContext *context G_GNUC_UNUSED, const char *name,
                     const char **keys, const char **values, gpointer data, GError **error)
{
    Parser *parser = data;
    const Element element = {name, keys, values};

    g_string_truncate(parser->text, 0);
    if (!parser->step && g_str_equal(name, "step"))
        begin_step(parser, element, error);
    else if (parser->step && g_str_equal(name, "run"))
        read_run(parser->step, element, error);
    else if (parser->step && g_str_equal(name, "claim"))
        read_claim(parser->step, element, error);
    else if (parser->step && g_str_equal(name, "option"))
        read_option(parser, element, error);
    else if (!g_str_equal(name, "lesson") && !find_text(parser, name))
        refuse(error, _("The element “%s” does not belong here."), name);
}

static void on_text(GMarkupParseContext *context G_GNUC_UNUSED, const char *text, gsize length,
                    gpointer data, GError **error G_GNUC_UNUSED)
{
    g_string_append_len(((Parser *)data)->text, text, (gssize)length);
}

static void end_step(const TslLessonStep *step, GError **error)
{
    if (!step->texts[TSL_STEP_TITLE])
        refuse(error, _("The step has no title."));
    else if (step->texts[TSL_STEP_QUESTION] && !step->texts[TSL_STEP_NOTICE])
        refuse(error, _("The question has no “notice” to answer it."));
    else if (g_str_equal(step->page, "compare") != (step->line_up.n_runs >= TSL_FEWEST_RUNS))
        refuse(error, _("Only the Compare page has runs, from two to four."));
}

static void on_end(GMarkupParseContext *context G_GNUC_UNUSED, const char *name, gpointer data,
                   GError **error)
{
    Parser *parser = data;
    char **text = find_text(parser, name);

    if (text) {
        g_free(*text);
        *text = collapse_spaces(parser->text->str);
        if (!**text)
            g_clear_pointer(text, g_free);
    } else if (g_str_equal(name, "step")) {
        end_step(g_steal_pointer(&parser->step), error);
    }
}

TslLesson *tsl_lesson_parse(const char *xml, const char *path, GError **error)
{
    static const GMarkupParser handlers = {on_start, on_end, .text = on_text};
    g_autoptr(TslLesson) lesson = g_new0(TslLesson, 1);
    g_autoptr(GString) text = g_string_new(NULL);
    Parser parser = {lesson, .text = text, .home = path ? path : "."};
    g_autoptr(GMarkupParseContext) context =
        g_markup_parse_context_new(&handlers, G_MARKUP_TREAT_CDATA_AS_TEXT, &parser, NULL);
    g_autoptr(GError) fault = NULL;
    int line = 0;

    lesson->path = g_strdup(path);
    lesson->steps = g_ptr_array_new_with_free_func((GDestroyNotify)tsl_lesson_step_free);
    if (g_markup_parse_context_parse(context, xml + (g_str_has_prefix(xml, "\uFEFF") ? 3 : 0), -1,
                                     &fault) &&
        g_markup_parse_context_end_parse(context, &fault) &&
        (!lesson->title || lesson->steps->len == 0))
        refuse(&fault, _("A lesson needs a title and a step."));
    tsl_request_clear(&parser.data);
    if (!fault)
        return g_steal_pointer(&lesson);

    /* GLib's own messages on the syntax have the line already. */
    g_markup_parse_context_get_position(context, &line, NULL);
    if (fault->domain != G_MARKUP_ERROR || fault->code > G_MARKUP_ERROR_PARSE)
        g_prefix_error(&fault, _("Line %d: "), line);
    g_propagate_error(error, g_steal_pointer(&fault));
    return NULL;
}
