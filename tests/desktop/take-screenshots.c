/* Makes the manual's pictures from the real window, which fills a display of 1280 by 720.
 * Usage: take-screenshots REGISTRY TEASEL FOLDER */
#include "tsl-screen-reader.h"

/* Plots are drawn in the background, and nothing announces that they are done. */
#define SETTLING_MICROSECONDS 4000000

typedef struct {
    const char *name;
    const char *example;     /* or NULL */
    const char *controls[4]; /* to press, once the example has converged */
} Shot;

static const Shot shots[] = {
    {"gallery", NULL, {NULL}},         {"mixer", NULL, {"Mixer"}},
    {"priors", NULL, {"Priors"}},      {"window", "shapes", {NULL}},
    {"trio", "trio", {NULL}},          {"compare", "regions", {"Compare", "IGM and CGM"}},
    {"sources", "shapes", {"Review"}}, {"review", "pages", {"Review", "Remove source 2"}},
};

static void take(const Shot *shot, const char *teasel, const char *folder)
{
    g_autofree char *path = g_strdup_printf("%s/%s.png", folder, shot->name);
    GSubprocess *program = tsl_reader_start(
        (const char *[]){teasel, shot->example ? "--example" : NULL, shot->example, NULL});
    g_autoptr(GError) error = NULL;

    tsl_reader_wait_for(shot->example ? "Converged*" : "Examples");
    for (size_t i = 0; shot->controls[i]; i++)
        tsl_reader_press(shot->controls[i]);
    g_usleep(SETTLING_MICROSECONDS);

    g_autoptr(GSubprocess) camera = g_subprocess_new(G_SUBPROCESS_FLAGS_NONE, &error, "import",
                                                     "-window", "root", "-strip", path, NULL);
    if (camera)
        g_subprocess_wait_check(camera, NULL, &error);
    g_assert_no_error(error);
    tsl_reader_stop(program);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_assert_cmpint(argc, ==, 4);
    g_setenv("LC_ALL", "C.UTF-8", TRUE);
    tsl_reader_init(argv[1]);
    for (size_t i = 0; i < G_N_ELEMENTS(shots); i++)
        take(&shots[i], argv[2], argv[3]);
    return 0;
}
