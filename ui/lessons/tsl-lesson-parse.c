/* Only the authors of lessons see these errors, so they are not translated. */
#include "lessons/tsl-lesson.h"

#include "plot/charts/tsl-plots.h"
#include "project/tsl-recipe-json.h"

#define REQUIRED G_MARKUP_COLLECT_STRING
#define OPTIONAL (G_MARKUP_COLLECT_STRING | G_MARKUP_COLLECT_OPTIONAL)
#define FLAG (G_MARKUP_COLLECT_BOOLEAN | G_MARKUP_COLLECT_OPTIONAL)

typedef struct {
    TslLesson *lesson;
    TslLessonStep *step; /* that is being read, or NULL */
    GString *text;       /* of the present element */
    /* The data named last, which serve until others are. */
    const TslExample *example;
    TslRecipe recipe;
} Parser;

typedef struct {
    const char *name;
    const char **keys, **values;
} Element;

#define COLLECT(element, error, ...)                                                       \
    g_markup_collect_attributes((element).name, (element).keys, (element).values, (error), \
                                __VA_ARGS__, G_MARKUP_COLLECT_INVALID)

static bool refuse(GError **error, const char *problem, const char *name)
{
    g_set_error(error, G_MARKUP_ERROR, G_MARKUP_ERROR_INVALID_CONTENT, "%s “%s”", problem, name);
    return false;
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
            return refuse(error, "Unknown setting", *word);
        if (!tsl_settings_parse(settings, id, pair[1], error))
            return false;
    }
    return true;
}

static bool read_rows(TslLessonStep *step, const char *names, GError **error)
{
    g_auto(GStrv) list = split_words(names);

    for (GStrv name = list; *name; name++) {
        TslRowId row = 0;

        while (row < TSL_N_ROWS && !g_str_equal(*name, tsl_row(row)->name))
            row++;
        if (row == TSL_N_ROWS)
            return refuse(error, "Unknown row", *name);
        step->rows |= 1U << row;
    }
    return true;
}

static bool read_pane(TslLessonStep *step, const char *name, GError **error)
{
    if (!name)
        return true;
    step->shows_settings = g_str_equal(name, "settings");
    step->shows_plots = !step->shows_settings;
    for (size_t i = 0; i < tsl_plot_count(); i++)
        if (g_str_equal(name, tsl_plot_at(i)->name))
            step->plot = g_intern_string(name);
    return step->shows_settings || step->plot || refuse(error, "Unknown pane", name);
}

static void step_free(gpointer data)
{
    TslLessonStep *step = data;

    g_free(step->title);
    g_free(step->text);
    g_free(step->to_try);
    g_free(step->to_notice);
    g_array_unref(step->claims);
    g_free(step);
}

static bool read_data(Parser *parser, const char *example, const char *mixture, GError **error)
{
    if (example || mixture)
        parser->example = example ? tsl_example_find(example, error) : NULL;
    if (example)
        return parser->example;
    return !mixture || tsl_recipe_parse(&parser->recipe, mixture, error);
}

static bool begin_step(Parser *parser, Element element, GError **error)
{
    static const char *const pages[] = {"mixer", "priors", "separate", "compare", NULL};
    const char *page = NULL, *example = NULL, *mixture = NULL, *settings = NULL;
    const char *rows = NULL, *pane = NULL;
    gboolean is_paused = FALSE;

    if (!COLLECT(element, error, REQUIRED, "page", &page, OPTIONAL, "example", &example, OPTIONAL,
                 "mixture", &mixture, OPTIONAL, "settings", &settings, OPTIONAL, "rows", &rows,
                 OPTIONAL, "pane", &pane, FLAG, "paused", &is_paused) ||
        !read_data(parser, example, mixture, error))
        return false;
    if (!g_strv_contains(pages, page))
        return refuse(error, "Unknown page", page);

    TslLessonStep *step = parser->step = g_new(TslLessonStep, 1);
    *step = (TslLessonStep){.page = g_intern_string(page),
                            .example = parser->example,
                            .recipe = parser->recipe,
                            .settings = tsl_settings_default(),
                            .is_paused = is_paused,
                            .claims = g_array_new(FALSE, FALSE, sizeof(TslClaim))};
    g_ptr_array_add(parser->lesson->steps, step);
    if (step->example && tsl_lesson_step_needs_document(step))
        step->settings = tsl_example_settings(step->example);
    else if (!step->example && step->recipe.n_sources > 0 && !g_str_equal(page, "priors"))
        step->settings = tsl_recipe_settings(&step->recipe);
    else if (!g_str_equal(page, "priors"))
        return refuse(error, "No data for the page", page);
    if (g_str_equal(page, "compare")) /* whose runs share their start */
        step->settings.start = TSL_START_FASTICA;
    return tsl_settings_parse_words(&step->settings, settings, error) &&
           read_rows(step, rows, error) && read_pane(step, pane, error);
}

static bool read_run(TslLessonStep *step, Element element, GError **error)
{
    TslLineUp *line_up = &step->line_up;
    const char *settings = NULL;

    if (line_up->n_runs == TSL_MOST_RUNS)
        return refuse(error, "Too many of", element.name);
    line_up->runs[line_up->n_runs] = step->settings;
    return COLLECT(element, error, OPTIONAL, "settings", &settings) &&
           tsl_settings_parse_words(&line_up->runs[line_up->n_runs++], settings, error);
}

static bool read_bound(const char *text, double *bound, GError **error)
{
    char *end = NULL;

    if (!text)
        return true;
    *bound = g_ascii_strtod(text, &end);
    return (end != text && *end == '\0') || refuse(error, "Not a number:", text);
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
        return refuse(error, "No bound on", measure);

    TslClaim claim = {g_intern_string(measure),
                      (size_t)number - 1,
                      g_intern_string(with),
                      g_intern_string(then),
                      g_intern_string(mixture),
                      -HUGE_VAL,
                      HUGE_VAL};
    if (!read_bound(least, &claim.least, error) || !read_bound(most, &claim.most, error))
        return false;
    g_array_append_val(step->claims, claim);
    return true;
}

/* Where the text of such an element goes, or NULL. */
static char **find_text(Parser *parser, const char *name)
{
    TslLessonStep *step = parser->step;

    if (g_str_equal(name, "title"))
        return step ? &step->title : &parser->lesson->title;
    if (!step)
        return g_str_equal(name, "summary") ? &parser->lesson->summary : NULL;
    if (g_str_equal(name, "text"))
        return &step->text;
    if (g_str_equal(name, "try"))
        return &step->to_try;
    return g_str_equal(name, "notice") ? &step->to_notice : NULL;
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
    else if (!g_str_equal(name, "lesson") && !find_text(parser, name))
        refuse(error, "Unexpected element", name);
}

static void on_text(GMarkupParseContext *context G_GNUC_UNUSED, const char *text, gsize length,
                    gpointer data, GError **error G_GNUC_UNUSED)
{
    g_string_append_len(((Parser *)data)->text, text, (gssize)length);
}

static void on_end(GMarkupParseContext *context G_GNUC_UNUSED, const char *name, gpointer data,
                   GError **error)
{
    Parser *parser = data;
    char **text = find_text(parser, name);

    if (text) {
        g_free(*text);
        *text = collapse_spaces(parser->text->str);
    } else if (g_str_equal(name, "step")) {
        const TslLessonStep *step = g_steal_pointer(&parser->step);

        if (!step->title || !step->text || !step->to_try || !step->to_notice)
            refuse(error, "A title, text, try or notice is missing from", name);
        else if (g_str_equal(step->page, "compare") != (step->line_up.n_runs >= TSL_FEWEST_RUNS))
            refuse(error, "Wrong number of runs for the page", step->page);
    }
}

TslLesson *tsl_lesson_parse(const char *xml, GError **error)
{
    static const GMarkupParser handlers = {on_start, on_end, .text = on_text};
    g_autoptr(TslLesson) lesson = g_new0(TslLesson, 1);
    g_autoptr(GString) text = g_string_new(NULL);
    Parser parser = {lesson, .text = text};
    g_autoptr(GMarkupParseContext) context =
        g_markup_parse_context_new(&handlers, G_MARKUP_PREFIX_ERROR_POSITION, &parser, NULL);

    lesson->steps = g_ptr_array_new_with_free_func(step_free);
    if (!g_markup_parse_context_parse(context, xml, -1, error) ||
        !g_markup_parse_context_end_parse(context, error))
        return NULL;
    if (!lesson->title || !lesson->summary || lesson->steps->len == 0) {
        refuse(error, "A title, summary or step is missing from", "lesson");
        return NULL;
    }
    return g_steal_pointer(&lesson);
}
