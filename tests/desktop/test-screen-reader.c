/* Every control and plot has a name that a screen reader can speak.
 * Usage: test-screen-reader REGISTRY TEASEL */
#include "tsl-screen-reader.h"

typedef struct {
    const char *name;
    const char *example;     /* or NULL */
    const char *controls[3]; /* to press in turn */
    const char *sign;        /* that they have had their effect */
} Visit;

static const Visit visits[] = {
    {"gallery", NULL, {NULL}, "Two Pages"},
    {"main-menu", NULL, {"Main Menu"}, "*Keyboard Shortcuts*"},
    {"mixer", NULL, {"Mixer"}, "Sources and Mixture"},
    {"priors", NULL, {"Priors"}, "As a Signal"},
    {"lesson", NULL, {"3. *"}, "*Next*"},
    {"images", "regions", {"Advanced"}, "*Seed*"},
    {"sound", "trio", {"Scree Plot"}, "Scree plot"},
    {"compare", "regions", {"Compare", "IGM and CGM"}, "All runs have ended"},
    {"display", "regions", {"Display"}, "Histogram"},
    {"review", "switching", {"Review", "Inspect source 3"}, "Flip source 3"},
    {"effect", "switching", {"Review", "Before and After"}, "Keep or remove*"},
    {"batch", "switching", {"Export", "*to Other Files*"}, "*earlier results*"},
    {"data", "switching", {"Adjust…"}, "Switched off"},
    {"figure", "switching", {"Export", "*Figure of This Page*"}, "Letter the panels"},
};

static const char *teasel;

/* Where there is no name, GTK 4.8 gives that of the widget's type. */
static bool has_name(AtspiAccessible *accessible)
{
    g_autofree char *name = atspi_accessible_get_name(accessible, NULL);

    return name && *name && !g_regex_match_simple("^(Gtk|Adw|Tsl)[A-Z]", name, 0, 0);
}

/* A control speaks for its parts, such as a combo box for its button. */
static bool is_part_of_control(AtspiAccessible *accessible)
{
    g_autoptr(AtspiAccessible) parent = atspi_accessible_get_parent(accessible, NULL);
    const AtspiRole role =
        parent ? atspi_accessible_get_role(parent, NULL) : ATSPI_ROLE_APPLICATION;

    if ((role == ATSPI_ROLE_COMBO_BOX || role == ATSPI_ROLE_PUSH_BUTTON) && has_name(parent))
        return true;
    return role != ATSPI_ROLE_APPLICATION && is_part_of_control(parent);
}

static bool needs_name(AtspiAccessible *accessible)
{
    const AtspiRole role = atspi_accessible_get_role(accessible, NULL);
    const bool is_container =
        role == ATSPI_ROLE_SCROLL_PANE || role == ATSPI_ROLE_LIST || role == ATSPI_ROLE_LIST_BOX;

    return (role == ATSPI_ROLE_IMAGE || (tsl_reader_can_focus(accessible) && !is_container)) &&
           !is_part_of_control(accessible);
}

static void test_visit(gconstpointer data)
{
    const Visit *visit = data;

    GSubprocess *program = tsl_reader_start(
        (const char *[]){teasel, visit->example ? "--example" : NULL, visit->example, NULL});

    if (visit->example)
        tsl_reader_wait_for("Mixing Matrix A");
    for (size_t i = 0; visit->controls[i]; i++)
        tsl_reader_press(visit->controls[i]);
    tsl_reader_wait_for(visit->sign);

    g_autoptr(GPtrArray) list = tsl_reader_list();
    for (size_t i = 0; i < list->len; i++) {
        if (has_name(list->pdata[i]) || !needs_name(list->pdata[i]))
            continue;

        g_autofree char *place = tsl_reader_describe(list->pdata[i]);
        g_test_message("No name: %s", place);
        g_test_fail();
    }
    tsl_reader_stop(program);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_assert_cmpint(argc, ==, 3);
    teasel = argv[2];
    tsl_reader_init(argv[1]);
    for (size_t i = 0; i < G_N_ELEMENTS(visits); i++) {
        g_autofree char *path = g_strconcat("/screen-reader/", visits[i].name, NULL);

        g_test_add_data_func(path, &visits[i], test_visit);
    }
    return g_test_run();
}
