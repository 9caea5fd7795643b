#include "lessons/tsl-lesson.h"

#include <glib/gi18n-lib.h>

#include "core/tsl-error.h"
#include "formats/tsl-reader.h"

#define FOLDER "/app/teasel/Teasel/lessons/"
#define GREATEST_FILE ((size_t)4 << 20)

const char *const tsl_step_text_names[TSL_N_STEP_TEXTS] = {"title", "text", "try", "question",
                                                           "notice"};

TslLessonStep *tsl_lesson_step_new(const char *page)
{
    TslLessonStep *step = g_new0(TslLessonStep, 1);

    step->page = g_intern_string(page);
    step->request.settings = tsl_settings_default();
    step->claims = g_array_new(FALSE, FALSE, sizeof(TslClaim));
    return step;
}

void tsl_lesson_step_free(TslLessonStep *step)
{
    for (TslStepText text = 0; text < TSL_N_STEP_TEXTS; text++)
        g_free(step->texts[text]);
    tsl_request_clear(&step->request);
    g_array_unref(step->claims);
    g_free(step);
}

void tsl_lesson_free(TslLesson *lesson)
{
    g_free(lesson->title);
    g_free(lesson->summary);
    g_free(lesson->path);
    g_ptr_array_unref(lesson->steps);
    g_free(lesson);
}

TslLesson *tsl_lesson_load(const char *path, GError **error)
{
    g_autoptr(GMappedFile) file = tsl_map_file(path, error);
    g_autofree char *name = g_filename_display_basename(path);
    const size_t size = file ? g_mapped_file_get_length(file) : 0;
    TslLesson *lesson = NULL;

    if (size > GREATEST_FILE) {
        tsl_refuse(error, _("It is too large for a lesson."));
    } else if (file) {
        g_autofree char *xml = g_strndup(size > 0 ? g_mapped_file_get_contents(file) : "", size);

        lesson = tsl_lesson_parse(xml, path, error);
    }
    if (!lesson)
        g_prefix_error(error, "%s: ", name);
    return lesson;
}

static void translate(char **text)
{
    g_autofree char *english = *text;

    *text = english ? g_strdup(_(english)) : NULL;
}

static TslLesson *translate_lesson(TslLesson *lesson)
{
    translate(&lesson->title);
    translate(&lesson->summary);
    for (size_t i = 0; i < lesson->steps->len; i++)
        for (TslStepText text = 0; text < TSL_N_STEP_TEXTS; text++)
            translate(&((TslLessonStep *)lesson->steps->pdata[i])->texts[text]);
    return lesson;
}

static int compare_names(const void *first, const void *second)
{
    return strcmp(*(char *const *)first, *(char *const *)second);
}

GPtrArray *tsl_lessons_load(void)
{
    GPtrArray *lessons = g_ptr_array_new_with_free_func((GDestroyNotify)tsl_lesson_free);
    g_auto(GStrv) names = g_resources_enumerate_children(FOLDER, 0, NULL);

    qsort(names, g_strv_length(names), sizeof *names, compare_names);
    for (GStrv name = names; *name; name++) {
        g_autofree char *path = g_strconcat(FOLDER, *name, NULL);
        g_autoptr(GBytes) xml = g_resources_lookup_data(path, 0, NULL);
        g_autoptr(GError) error = NULL;
        TslLesson *lesson = tsl_lesson_parse(g_bytes_get_data(xml, NULL), NULL, &error);

        if (lesson)
            g_ptr_array_add(lessons, translate_lesson(lesson));
        else
            g_critical("%s: %s", *name, error->message);
    }
    return lessons;
}

bool tsl_lesson_step_needs_document(const TslLessonStep *step)
{
    return !g_str_equal(step->page, "mixer") && !g_str_equal(step->page, "priors");
}

const TslExample *tsl_lesson_step_example(const TslLessonStep *step)
{
    return step->request.example ? tsl_example_find(step->request.example, NULL) : NULL;
}

TslSettings tsl_lesson_step_usual_settings(const TslLessonStep *step)
{
    TslSettings settings = tsl_settings_default();

    if (step->request.example)
        settings = tsl_example_settings(tsl_lesson_step_example(step));
    else if (step->request.recipe)
        settings = tsl_recipe_settings(step->request.recipe);
    if (g_str_equal(step->page, "compare")) /* whose runs share their start */
        settings.start = TSL_START_FASTICA;
    return settings;
}
