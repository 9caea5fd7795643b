#include "lessons/tsl-lesson.h"

#define FOLDER "/app/teasel/Teasel/lessons/"

void tsl_lesson_free(TslLesson *lesson)
{
    g_free(lesson->title);
    g_free(lesson->summary);
    g_ptr_array_unref(lesson->steps);
    g_free(lesson);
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
        TslLesson *lesson = tsl_lesson_parse(g_bytes_get_data(xml, NULL), &error);

        if (lesson)
            g_ptr_array_add(lessons, lesson);
        else
            g_critical("%s: %s", *name, error->message);
    }
    return lessons;
}

bool tsl_lesson_step_needs_document(const TslLessonStep *step)
{
    return g_str_equal(step->page, "separate") || g_str_equal(step->page, "compare");
}

TslProject *tsl_lesson_step_to_project(const TslLessonStep *step)
{
    TslProject *project =
        step->example ? tsl_project_new() : tsl_project_new_for_recipe(&step->recipe);

    if (step->example)
        project->request.example = g_intern_string(step->example->id);
    project->request.settings = step->settings;
    return project;
}
