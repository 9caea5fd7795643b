/* Working with a result: cards, before and after, exported values and projects. */
#include "common/tsl-option-words.h"
#include "export/tsl-batch-dialog.h"
#include "formats/tsl-read.h"
#include "formats/tsl-write.h"
#include "sources/tsl-effect-view.h"
#include "tsl-fixture.h"

static const char *const odd_names[] = {"<b>x", "R&D", "it's \"y\"", "=1+1"};

static TslDocument *separate_table(const TslFixture *fixture)
{
    g_autoptr(GFile) file = tsl_fixture_write_table(fixture, "leads.csv", odd_names);
    TslDocument *document = tsl_fixture_open_file(fixture, file);

    tsl_fixture_run_to_the_end(fixture);
    return document;
}

static char *path_of(const TslFixture *fixture, const char *name)
{
    return g_build_filename(fixture->folder, name, NULL);
}

static char *read_text(const TslFixture *fixture, const char *name)
{
    g_autofree char *path = path_of(fixture, name);
    char *text = NULL;

    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return text;
}

static void wait_for_work(const TslFixture *fixture)
{
    WAIT_UNTIL(!tsl_find_widget(fixture->window, "TslActivity"));
}

static void export_values(const TslFixture *fixture)
{
    tsl_export_menu_write_values(tsl_window_get_parts(fixture->window)->export_menu, TSL_FORMAT_CSV,
                                 fixture->folder);
    wait_for_work(fixture);
}

static void press_on_first_card(const TslFixture *fixture, const char *button)
{
    tsl_fixture_show_page(fixture, "review");
    gtk_toggle_button_set_active(tsl_find_widget(fixture->window, button), TRUE);
}

static void test_cards(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    TslDocument *document = separate_table(fixture);
    const float before = tsl_scene_result(tsl_fixture_scene(fixture))->sources[0].values[7];

    press_on_first_card(fixture, "flip");
    press_on_first_card(fixture, "keep");
    press_on_first_card(fixture, "remove");
    gtk_editable_set_text(tsl_find_widget(fixture->window, "name"), "Hum");
    g_assert_false(tsl_document_get_choice(document, 0).is_kept);
    WAIT_UNTIL(tsl_scene_source_name(tsl_fixture_scene(fixture), 0));
    g_assert_cmpfloat(tsl_scene_result(tsl_fixture_scene(fixture))->sources[0].values[7], ==,
                      -before);

    tsl_fixture_show_page(fixture, "review");
    WAIT_UNTIL(tsl_find_widget(fixture->window, "Removed: Hum."));
    export_values(fixture);

    const TslScene *review =
        tsl_effect_view_get_scene(tsl_find_widget(fixture->window, "TslEffectView"));
    g_autofree char *path = path_of(fixture, "cleaned.csv");
    g_autofree char *sources = read_text(fixture, "sources.csv");
    g_autoptr(TslDataset) cleaned = tsl_read((const char *[]){path, NULL}, NULL, NULL, NULL);
    const double expected = (double)tsl_scene_dataset(review)->data[0]->values[7] +
                            tsl_scene_estimate(review)->mixing[0] * (double)before;
    g_assert_cmpfloat_with_epsilon((double)review->rebuilt.cleaned->data[0]->values[7], expected,
                                   1e-5);
    g_assert_cmpfloat_with_epsilon(cleaned->data[0]->origin + (double)cleaned->data[0]->values[7],
                                   expected, 1e-5);
    g_assert_true(g_str_has_prefix(sources, "Hum,"));
}

/* Stripes of ink and of a ghost, each an eighth of the page, in two pictures. */
static GListModel *write_scan(const TslFixture *fixture, TslGrid grid)
{
    static const float shades[] = {0.1F, 1, 1, 1, 0.6F, 1, 1, 1};
    g_autofree float *pixels = g_new(float, tsl_grid_sites(grid));
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    GListStore *files = g_list_store_new(G_TYPE_FILE);

    for (size_t i = 0; i < 2; i++) {
        g_autoptr(GFile) file = tsl_fixture_file(fixture, i ? "green.png" : "red.png");

        for (size_t site = 0; site < tsl_grid_sites(grid); site++)
            pixels[site] =
                shades[site % grid.width / 4 % 8] + (float)g_rand_double_range(random, 0, 0.1);
        g_assert_true(tsl_write_png_values(g_file_peek_path(file), grid, pixels, NULL, NULL));
        g_list_store_append(files, file);
    }
    return G_LIST_MODEL(files);
}

static void test_ink(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    const TslGrid grid = {TSL_KIND_IMAGE, 64, 64};
    g_autoptr(GListModel) files = write_scan(fixture, grid);
    g_autofree char *path = path_of(fixture, "cleaned.csv");

    tsl_window_open_files(fixture->window, files);

    tsl_fixture_next_document(fixture, NULL);
    gtk_drop_down_set_selected(GTK_DROP_DOWN(tsl_find_widget(fixture->window, "preset")), 1);
    WAIT_UNTIL(tsl_scene_result(tsl_fixture_scene(fixture))->settings.finds_paper);
    tsl_fixture_run_to_the_end(fixture);
    WAIT_UNTIL(tsl_fixture_scene(fixture)->choices[0].is_ink);
    export_values(fixture);

    g_autoptr(TslDataset) cleaned = tsl_read((const char *[]){path, NULL}, NULL, NULL, NULL);
    const TslChannel *red = cleaned->data[0];
    for (size_t site = 0; site < tsl_grid_sites(grid); site++)
        g_assert_cmpint(red->origin + (double)red->values[site] < red->max, ==, site % 32 < 4);
}

static void test_leave_out(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    TslDocument *document = separate_table(fixture);

    for (guint64 round = 1; round <= 2; round++) {
        gtk_widget_activate_action(GTK_WIDGET(fixture->window), "win.leave-out", "(tttt)",
                                   20 * round, (guint64)0, (guint64)10, (guint64)1);
        document = tsl_fixture_next_document(fixture, document);

        const TslChannel *fitted = tsl_document_get_inputs(document)->copy->data[0];
        g_assert_cmpuint(fitted->n_missing, ==, 10 * round);
        g_assert_true(isnan(fitted->values[20 * round]));
    }
}

static void test_choices_survive_a_restart(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    TslDocument *document = separate_table(fixture);

    tsl_document_set_choice(document, 1, (TslSourceChoice){.is_removed = true});
    tsl_document_set_pace(document, 5);
    tsl_document_restart(document);
    WAIT_UNTIL(tsl_fixture_scene(fixture)->snapshot->state != TSL_RUN_FINISHED);
    tsl_fixture_run_to_the_end(fixture);
    g_assert_true(tsl_document_get_choice(document, 1).is_removed);
}

static void test_odd_names_stay_text(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    TslDocument *document = separate_table(fixture);
    const TslDataset *dataset = tsl_document_get_inputs(document)->whole;

    gtk_widget_activate_action(GTK_WIDGET(fixture->window), "win.data", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(odd_names); i++) {
        g_assert_true(g_str_has_suffix(dataset->data[i]->name, odd_names[i]));
        g_assert_nonnull(tsl_find_widget(tsl_find_window(g_type_from_name("TslDataPanel")),
                                         dataset->data[i]->name));
    }
}

static void test_values_ask_before_replacing(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    g_autofree char *path = path_of(fixture, "sources.csv");

    separate_table(fixture);
    g_assert_true(g_file_set_contents(path, "mine", -1, NULL));
    export_values(fixture);

    g_autofree char *before = read_text(fixture, "sources.csv");
    tsl_answer("Replace Earlier Results?", "replace");
    wait_for_work(fixture);

    g_autofree char *after = read_text(fixture, "sources.csv");
    g_assert_cmpstr(before, ==, "mine");
    g_assert_true(g_str_has_prefix(after, "source-1,"));
}

static void test_values_spare_the_input(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    g_autoptr(GFile) file = tsl_fixture_write_table(fixture, "sources.csv", odd_names);
    g_autofree char *before = read_text(fixture, "sources.csv");

    tsl_fixture_open_file(fixture, file);
    tsl_fixture_run_to_the_end(fixture);
    export_values(fixture);
    tsl_answer("Replace Earlier Results?", "replace");
    WAIT_UNTIL(tsl_find_widget(fixture->window, "*is an input*"));

    g_autofree char *after = read_text(fixture, "sources.csv");
    g_assert_cmpstr(after, ==, before);
}

static void test_batch(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    g_autoptr(GListStore) files = g_list_store_new(G_TYPE_FILE);
    g_autoptr(GFile) gone = tsl_fixture_file(fixture, "gone.csv");
    g_autoptr(GFile) other = tsl_fixture_write_table(fixture, "other.csv", odd_names);

    tsl_document_set_choice(separate_table(fixture), 0,
                            (TslSourceChoice){"Hum", .is_removed = true});
    gtk_widget_activate_action(GTK_WIDGET(fixture->window), "export.batch", NULL);

    TslBatchDialog *dialog = tsl_find_window(TSL_TYPE_BATCH_DIALOG);
    g_list_store_append(files, gone);
    g_list_store_append(files, other);
    tsl_batch_dialog_add_files(dialog, G_LIST_MODEL(files));
    g_signal_emit_by_name(tsl_find_widget(dialog, "apply"), "clicked");
    WAIT_UNTIL(tsl_find_widget(dialog, "1 of 2 done, 1 failed."));

    g_autofree char *sources = read_text(fixture, "results/other/sources.csv");
    g_autofree char *cleaned = read_text(fixture, "results/other/cleaned.csv");
    g_assert_true(g_str_has_prefix(sources, "Hum,"));
    g_assert_nonnull(strstr(cleaned, "R&D"));

    g_signal_emit_by_name(tsl_find_widget(dialog, "apply"), "clicked");
    WAIT_UNTIL(tsl_find_widget(dialog, "0 of 2 done, 2 failed."));
    g_assert_nonnull(tsl_find_widget(dialog, "*earlier results, which were left*"));
    gtk_check_button_set_active(tsl_find_widget(dialog, "replace"), TRUE);
    g_signal_emit_by_name(tsl_find_widget(dialog, "apply"), "clicked");
    WAIT_UNTIL(tsl_find_widget(dialog, "1 of 2 done, 1 failed."));
}

static void test_words(void)
{
    static const char *const pairs[][2] = {
        {"Choose one with --variable: a, b.", "Choose one with “Variable”: a, b."},
        {"Use --as image for one.", "Use “Read as” set to “Images” for one."},
        {"“--rate” is for signals.", "“Sample rate” is for signals."},
        {"--sources asks for 3.", "“Sources N” asks for 3."},
        {"a--rate, --rate.csv, “--rate b” and --other",
         "a--rate, --rate.csv, “--rate b” and --other"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        g_autofree char *shown = tsl_message_for_window(pairs[i][0]);
        g_assert_cmpstr(shown, ==, pairs[i][1]);
    }
}

static void test_classes_of_all(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    TslDocument *document = separate_table(fixture);
    TslSettings settings = *tsl_document_get_settings(document);

    g_assert_true(tsl_settings_parse_words(&settings, "prior=igm classes=2,4,3", NULL));
    tsl_document_set_settings(document, &settings);
    WAIT_UNTIL(tsl_find_widget(fixture->window, "classes"));

    GtkSpinButton *number = tsl_find_widget(fixture->window, "classes");
    g_assert_cmpstr(gtk_editable_get_text(GTK_EDITABLE(number)), ==, "2–4");
    gtk_spin_button_update(number);
    g_assert_cmpuint(tsl_document_count_edits(document), ==, 1);
}

static GFile *save_project(const TslFixture *fixture)
{
    TslProjectSaver *saver = tsl_window_get_parts(fixture->window)->saver;
    g_autofree char *path = path_of(fixture, "work");

    g_assert_true(tsl_project_saver_has_unsaved_work(saver));
    tsl_project_saver_save_as(saver, path);
    wait_for_work(fixture);
    g_assert_false(tsl_project_saver_has_unsaved_work(saver));
    return tsl_fixture_file(fixture, "work.teasel");
}

static void test_reopens_a_project(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    TslDocument *document = separate_table(fixture);
    const float value = tsl_scene_result(tsl_fixture_scene(fixture))->sources[1].values[7];

    tsl_document_set_choice(document, 1, (TslSourceChoice){"Hum", .is_flipped = true});

    g_autoptr(GFile) project = save_project(fixture);
    document = tsl_fixture_open_file(fixture, project);
    g_assert_cmpint(tsl_document_get_state(document), ==, TSL_RUN_FINISHED);
    WAIT_UNTIL(tsl_scene_source_name(tsl_fixture_scene(fixture), 1));
    g_assert_cmpfloat(tsl_scene_result(tsl_fixture_scene(fixture))->sources[1].values[7], ==,
                      -value);
    g_assert_false(
        tsl_project_saver_has_unsaved_work(tsl_window_get_parts(fixture->window)->saver));

    tsl_document_set_setting(document, TSL_SETTING_SOURCES, TSL_ALL_SOURCES, 2);
    WAIT_UNTIL(tsl_scene_estimate(tsl_fixture_scene(fixture))->n_sources == 2);
}

static void test_locates_a_moved_input(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    TslDocument *earlier = separate_table(fixture);
    TslOpener *opener = tsl_window_get_parts(fixture->window)->opener;
    g_autoptr(GFile) project = save_project(fixture);
    g_autoptr(GFile) from = tsl_fixture_file(fixture, "leads.csv");
    g_autoptr(GFile) to = tsl_fixture_file(fixture, "moved.csv");

    g_assert_true(g_file_move(from, to, G_FILE_COPY_NONE, NULL, NULL, NULL, NULL));
    tsl_fixture_drop_file(fixture, project);
    tsl_answer("Locate the Original File?", "cancel");
    tsl_opener_locate(opener, g_file_peek_path(project));
    tsl_answer("Locate the Original File?", "cancel");
    tsl_opener_locate(opener, g_file_peek_path(to));
    g_assert_cmpstr(
        tsl_document_get_inputs(tsl_fixture_next_document(fixture, earlier))->whole->name, ==,
        "moved.csv");
}

static void test_asks_about_unsaved_work(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    TslDocument *document = separate_table(fixture);

    gtk_window_close(GTK_WINDOW(fixture->window));
    tsl_answer("Save Your Work?", "cancel");
    g_assert_true(tsl_window_get_document(fixture->window) == document);
    tsl_window_open_example(fixture->window, tsl_example_find("switching", NULL));
    tsl_answer("Save Your Work?", "discard");
    tsl_fixture_next_document(fixture, document);

    /* An untouched example is not work. */
    gtk_window_close(GTK_WINDOW(g_steal_pointer(&fixture->window)));
    g_assert_null(tsl_find_window(TSL_TYPE_WINDOW));
}

static void test_saves_on_closing(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    TslDocument *document = separate_table(fixture);
    g_autoptr(GFile) file = save_project(fixture);

    tsl_document_set_choice(document, 0, (TslSourceChoice){.is_kept = true});
    gtk_window_close(GTK_WINDOW(g_steal_pointer(&fixture->window)));
    tsl_answer("Save Your Work?", "save");
    WAIT_UNTIL(!tsl_find_window(TSL_TYPE_WINDOW));

    g_autoptr(TslProject) project = tsl_project_load(g_file_peek_path(file), NULL, NULL);
    g_assert_true(project->choices[0].is_kept);
}

static void test_interrupts_start_up(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    g_autoptr(GFile) file = tsl_fixture_write_table(fixture, "leads.csv", odd_names);

    tsl_window_open_example(fixture->window, tsl_example_find("trio", NULL));
    g_signal_emit_by_name(
        tsl_find_widget(tsl_find_widget(fixture->window, "TslActivity"), "GtkButton"), "clicked");
    g_assert_null(tsl_find_widget(fixture->window, "TslActivity"));

    tsl_window_open_example(fixture->window, tsl_example_find("shapes", NULL));
    g_assert_cmpstr(tsl_document_get_inputs(tsl_fixture_open_file(fixture, file))->whole->name, ==,
                    "leads.csv");

    tsl_fixture_drop_file(fixture, file);
    tsl_answer("Save Your Work?", "discard");
    gtk_window_close(GTK_WINDOW(g_steal_pointer(&fixture->window)));
    tsl_answer("Save Your Work?", "discard");
    g_assert_null(tsl_find_window(TSL_TYPE_WINDOW));
}

static void test_many_cards(TslFixture *fixture, gconstpointer data G_GNUC_UNUSED)
{
    TslRecipe recipe = tsl_recipe_default(TSL_MEDIUM_SIGNALS);

    tsl_recipe_resize(&recipe, 12, 12);

    g_autoptr(TslInputs) inputs = tsl_inputs_new(tsl_project_new_for_recipe(&recipe));
    inputs->project->request.settings.n_sources = 12;
    inputs->project->request.settings.estimator = TSL_ESTIMATOR_FASTICA;
    tsl_window_open_inputs(fixture->window, inputs);
    tsl_fixture_next_document(fixture, NULL);
    tsl_fixture_show_page(fixture, "review");

    GtkFlowBox *cards =
        tsl_find_widget(tsl_find_widget(fixture->window, "TslCardGrid"), "GtkFlowBox");
    WAIT_UNTIL(gtk_flow_box_get_child_at_index(cards, 11));
    g_assert_null(gtk_flow_box_get_child_at_index(cards, 12));
}

int main(int argc, char **argv)
{
    tsl_fixture_init(&argc, &argv);
    tsl_fixture_add("/work/many-cards", test_many_cards, NULL);
    tsl_fixture_add("/work/start-up", test_interrupts_start_up, NULL);
    tsl_fixture_add("/work/cards", test_cards, NULL);
    tsl_fixture_add("/work/ink", test_ink, NULL);
    tsl_fixture_add("/work/leave-out", test_leave_out, NULL);
    tsl_fixture_add("/work/restart", test_choices_survive_a_restart, NULL);
    tsl_fixture_add("/work/odd-names", test_odd_names_stay_text, NULL);
    tsl_fixture_add("/work/replace", test_values_ask_before_replacing, NULL);
    tsl_fixture_add("/work/spare-input", test_values_spare_the_input, NULL);
    tsl_fixture_add("/work/batch", test_batch, NULL);
    g_test_add_func("/work/words", test_words);
    tsl_fixture_add("/work/classes-of-all", test_classes_of_all, NULL);
    tsl_fixture_add("/work/reopen", test_reopens_a_project, NULL);
    tsl_fixture_add("/work/locate", test_locates_a_moved_input, NULL);
    tsl_fixture_add("/work/unsaved", test_asks_about_unsaved_work, NULL);
    tsl_fixture_add("/work/save-on-closing", test_saves_on_closing, NULL);
    return g_test_run();
}
