#include "compare/tsl-compare-page.h"

#include <glib/gi18n-lib.h>

#include "common/tsl-flap.h"
#include "common/tsl-panel-view.h"
#include "common/tsl-widgets.h"
#include "compare/tsl-run-editor.h"
#include "plot/bayes/tsl-plot-posterior.h"
#include "plot/compare/tsl-compare-panels.h"
#include "widgets/tsl-listen-button.h"
#include "widgets/tsl-picture-area.h"
#include "widgets/tsl-run-bar.h"

#define SCORES_WIDTH 310
#define NO_RUN SIZE_MAX

struct _TslComparePage {
    GtkBox parent_instance;
    GtkBox *run_buttons;
    GtkToggleButton *toggles[TSL_MOST_RUNS];
    AdwFlap *editor_flap;
    TslRunEditor *editor;
    GtkLabel *problems;
    AdwFlap *scores_flap;
    TslPanelView *scores, *posterior;
    GtkToggleButton *posterior_toggle;
    TslPictureArea *pictures;
    GtkButton *play;
    GtkLabel *status;
    TslListenButton *listen;
    GtkBox *row_checks;
    GtkCheckButton *checks[TSL_N_ROWS];

    TslDocument *document;
    TslDocument *still; /* holds the view that all columns share */
    TslRunSet *runs;
    TslComparison *comparison;
    size_t edited; /* the run whose settings are open, or NO_RUN */
};

G_DEFINE_FINAL_TYPE(TslComparePage, tsl_compare_page, GTK_TYPE_BOX)

static TslView get_view(TslComparePage *self)
{
    return tsl_document_get_scene(self->still)->view;
}

static TslLayout lay_out(gpointer page, TslRect area)
{
    return tsl_compare_layout_make(TSL_COMPARE_PAGE(page)->comparison, area);
}

static TslPanel *make_panel(gpointer page)
{
    return tsl_compare_pictures_new(TSL_COMPARE_PAGE(page)->comparison);
}

static char *describe(gpointer page, const TslLayout *layout, TslPoint pointer)
{
    return tsl_compare_describe(TSL_COMPARE_PAGE(page)->comparison, layout, pointer);
}

static void on_view_changed(TslComparePage *self)
{
    const TslView view = get_view(self);

    g_clear_pointer(&self->comparison, tsl_comparison_unref);
    self->comparison = tsl_run_set_compare(self->runs, &view);
    tsl_listen_button_set_comparison(self->listen, self->comparison);
    for (TslRowId row = 0; row < TSL_N_ROWS; row++) {
        gtk_widget_set_visible(GTK_WIDGET(self->checks[row]),
                               tsl_comparison_has_row(self->comparison, row));
        gtk_check_button_set_active(self->checks[row], (view.shown_rows & 1U << row) != 0);
    }
}

static void on_row_toggled(TslComparePage *self, GtkCheckButton *check)
{
    TslView view = get_view(self);

    for (TslRowId row = 0; row < TSL_N_ROWS; row++)
        if (check == self->checks[row])
            tsl_view_show_row(&view, row, gtk_check_button_get_active(check));
    if (view.shown_rows != get_view(self).shown_rows)
        tsl_document_set_view(self->still, &view);
}

static void show_problems(TslComparePage *self)
{
    g_autoptr(GString) text = g_string_new(NULL);

    for (size_t i = 0; i < self->comparison->n_runs; i++) {
        const TslComparedRun *run = &self->comparison->runs[i];

        if (run->problem)
            g_string_append_printf(text, "%s%s: %s", text->len ? "\n" : "", run->title,
                                   run->problem);
    }
    gtk_label_set_text(self->problems, text->str);
    gtk_widget_set_visible(GTK_WIDGET(self->problems), text->len > 0);
}

static void show_state(TslComparePage *self, TslRunState state)
{
    tsl_play_button_update(self->play, state == TSL_RUN_PLAYING);
    gtk_label_set_text(self->status, state == TSL_RUN_FINISHED ? _("All runs have ended")
                                     : state == TSL_RUN_PAUSED ? _("Paused")
                                                               : _("Running"));
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "run.step", state != TSL_RUN_FINISHED);
}

static void name_toggle(GtkToggleButton *toggle, const char *title)
{
    GtkLabel *label = GTK_LABEL(gtk_button_get_child(GTK_BUTTON(toggle)));

    if (g_str_equal(title, gtk_label_get_text(label)))
        return;

    g_autofree char *name = g_strdup_printf(_("Settings of the Run “%s”"), title);
    gtk_label_set_text(label, title);
    gtk_widget_set_tooltip_text(GTK_WIDGET(toggle), name);
    tsl_widget_set_label(toggle, name);
}

static void show_editor(TslComparePage *self)
{
    const TslComparison *comparison = self->comparison;
    const bool is_open = self->edited < comparison->n_runs;

    for (size_t i = 0; i < TSL_MOST_RUNS; i++) {
        gtk_widget_set_visible(GTK_WIDGET(self->toggles[i]), i < comparison->n_runs);
        gtk_toggle_button_set_active(self->toggles[i], i == self->edited);
        if (i < comparison->n_runs)
            name_toggle(self->toggles[i], comparison->runs[i].title);
    }
    tsl_flap_reveal(self->editor_flap, is_open);
    tsl_run_editor_show(self->editor, is_open ? comparison->runs[self->edited].title : "",
                        tsl_run_set_get_document(self->runs, self->edited));
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "compare.remove",
                                  is_open && comparison->n_runs > TSL_FEWEST_RUNS);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "compare.use",
                                  tsl_run_set_can_promote(self->runs, self->edited));
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "compare.add",
                                  comparison->n_runs < TSL_MOST_RUNS);
}

static void edit(TslComparePage *self, size_t run)
{
    const size_t earlier = self->edited;

    self->edited = run;
    if (run == NO_RUN)
        gtk_widget_grab_focus(GTK_WIDGET(self));
    tsl_run_set_settle(self->runs, earlier);
    show_editor(self);
}

static void on_run_clicked(TslComparePage *self, GtkToggleButton *toggle)
{
    for (size_t i = 0; i < TSL_MOST_RUNS; i++)
        if (toggle == self->toggles[i])
            edit(self, i == self->edited ? NO_RUN : i);
}

static void on_edit_action(GtkWidget *widget, const char *name, GVariant *parameter G_GNUC_UNUSED)
{
    TslComparePage *self = TSL_COMPARE_PAGE(widget);
    const size_t edited = self->edited;

    edit(self, NO_RUN);
    if (g_str_equal(name, "compare.remove")) {
        tsl_run_set_remove(self->runs, edited);
    } else if (g_str_equal(name, "compare.add")) {
        tsl_run_set_add(self->runs);
        edit(self, tsl_run_set_count(self->runs) - 1);
    }
}

static void on_runs_changed(TslComparePage *self)
{
    const TslView view = get_view(self);

    /* This makes the comparison anew, and has the pictures drawn. */
    tsl_document_set_view(self->still, &view);

    g_autoptr(TslPanel) scores = tsl_compare_scores_new(self->comparison);
    g_autoptr(TslPanel) posterior = tsl_compare_posterior_new(self->comparison);
    tsl_panel_view_set_panel(self->scores, scores);
    tsl_panel_view_set_panel(self->posterior, posterior);
    gtk_widget_set_visible(GTK_WIDGET(self->posterior_toggle),
                           tsl_compare_find_landscape(self->comparison) ||
                               gtk_toggle_button_get_active(self->posterior_toggle));
    show_editor(self);
    show_problems(self);
    show_state(self, tsl_run_set_get_state(self->runs));
}

static void on_map_clicked(TslComparePage *self, int n_presses, double x, double y)
{
    const TslScene *scene = tsl_compare_find_landscape(self->comparison);
    TslLineUp line_up = {.n_runs = self->comparison->n_runs};

    for (size_t i = 0; i < line_up.n_runs; i++) {
        line_up.runs[i] = self->comparison->runs[i].settings;
        if (n_presses != 1 || !scene ||
            !tsl_posterior_start_at(scene, tsl_panel_view_get_area(self->posterior),
                                    tsl_panel_view_to_area(self->posterior, x, y),
                                    &line_up.runs[i]))
            return;
    }
    tsl_compare_page_load(self, &line_up, false);
}

static void fit_scores(TslComparePage *self)
{
    gtk_widget_set_size_request(
        GTK_WIDGET(self->scores),
        (int)(SCORES_WIDTH * tsl_panel_view_get_magnification(self->scores)), -1);
}

static void load_usual(TslComparePage *self, TslLineUp (*line_up_for)(const TslSnapshot *))
{
    const TslLineUp line_up = line_up_for(tsl_document_get_scene(self->document)->snapshot);

    tsl_compare_page_load(self, &line_up, false);
}

/* It looks at the part, and with the contrast, that the other views had. */
static void on_mapped(TslComparePage *self)
{
    const TslView *model = &tsl_document_get_scene(self->document)->view;
    TslView view = get_view(self);

    view.display = model->display;
    if (tsl_run_set_count(self->runs) == 0) {
        view.zoom = model->zoom;
        view.centre = model->centre;
        view.slice = model->slice;
    }
    tsl_document_set_view(self->still, &view);
    if (self->edited == NO_RUN)
        tsl_run_set_catch_up(self->runs);
}

/* Undo works here too. */
static void on_document_changed(TslComparePage *self)
{
    if (gtk_widget_get_mapped(GTK_WIDGET(self)) && self->edited == NO_RUN &&
        tsl_document_get_state(self->document) != TSL_RUN_PLAYING)
        tsl_run_set_catch_up(self->runs);
    if (tsl_run_set_count(self->runs) > 0 && gtk_widget_get_mapped(GTK_WIDGET(self)))
        on_runs_changed(self);
}

static void on_promote(GtkWidget *widget, const char *name G_GNUC_UNUSED,
                       GVariant *parameter G_GNUC_UNUSED)
{
    TslComparePage *self = TSL_COMPARE_PAGE(widget);
    const size_t run = self->edited;

    gtk_widget_grab_focus(widget);
    tsl_run_editor_show(self->editor, "", NULL);
    self->edited = NO_RUN;
    tsl_run_set_promote(self->runs, run);
}

static void on_compare(GtkWidget *widget, const char *name, GVariant *parameter G_GNUC_UNUSED)
{
    TslComparePage *self = TSL_COMPARE_PAGE(widget);

    self->edited = NO_RUN;
    if (g_str_equal(name, "compare.current"))
        tsl_run_set_reset(self->runs);
    else
        load_usual(self, g_str_equal(name, "compare.priors") ? tsl_line_up_priors
                                                             : tsl_line_up_estimators);
}

static void on_run_action(GtkWidget *widget, const char *name, GVariant *parameter G_GNUC_UNUSED)
{
    TslRunSet *runs = TSL_COMPARE_PAGE(widget)->runs;

    if (g_str_equal(name, "run.step"))
        tsl_run_set_step(runs);
    else if (g_str_equal(name, "run.back"))
        tsl_run_set_step_back(runs);
    else if (g_str_equal(name, "run.restart"))
        tsl_run_set_restart(runs);
    else
        tsl_run_set_toggle(runs);
}

static void on_zoom(GtkWidget *widget, const char *name, GVariant *parameter G_GNUC_UNUSED)
{
    TslComparePage *self = TSL_COMPARE_PAGE(widget);

    if (g_str_equal(name, "view.show-all"))
        tsl_compare_page_show_rows(self, get_view(self).shown_rows);
    else
        tsl_picture_area_zoom(
            self->pictures, g_str_equal(name, "view.zoom-in") ? TSL_ZOOM_STEP : 1 / TSL_ZOOM_STEP);
}

static gboolean tsl_compare_page_grab_focus(GtkWidget *widget)
{
    TslComparePage *self = TSL_COMPARE_PAGE(widget);

    return gtk_widget_grab_focus(gtk_toggle_button_get_active(self->posterior_toggle)
                                     ? GTK_WIDGET(self->posterior)
                                     : GTK_WIDGET(self->pictures));
}

/* The widgets that borrow these are gone by now. */
static void tsl_compare_page_finalize(GObject *object)
{
    TslComparePage *self = TSL_COMPARE_PAGE(object);

    tsl_comparison_unref(self->comparison);
    g_object_unref(self->runs);
    g_object_unref(self->still);
    g_object_unref(self->document);
    G_OBJECT_CLASS(tsl_compare_page_parent_class)->finalize(object);
}

static void tsl_compare_page_class_init(TslComparePageClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    G_OBJECT_CLASS(klass)->finalize = tsl_compare_page_finalize;
    widget_class->grab_focus = tsl_compare_page_grab_focus;

    gtk_widget_class_install_action(widget_class, "compare.add", NULL, on_edit_action);
    gtk_widget_class_install_action(widget_class, "compare.done", NULL, on_edit_action);
    gtk_widget_class_install_action(widget_class, "compare.remove", NULL, on_edit_action);
    gtk_widget_class_install_action(widget_class, "compare.use", NULL, on_promote);
    gtk_widget_class_install_action(widget_class, "compare.current", NULL, on_compare);
    gtk_widget_class_install_action(widget_class, "compare.priors", NULL, on_compare);
    gtk_widget_class_install_action(widget_class, "compare.estimators", NULL, on_compare);
    gtk_widget_class_install_action(widget_class, "run.toggle", NULL, on_run_action);
    gtk_widget_class_install_action(widget_class, "run.step", NULL, on_run_action);
    gtk_widget_class_install_action(widget_class, "run.back", NULL, on_run_action);
    gtk_widget_class_install_action(widget_class, "run.restart", NULL, on_run_action);
    gtk_widget_class_install_action(widget_class, "view.zoom-in", NULL, on_zoom);
    gtk_widget_class_install_action(widget_class, "view.zoom-out", NULL, on_zoom);
    gtk_widget_class_install_action(widget_class, "view.show-all", NULL, on_zoom);

    g_type_ensure(TSL_TYPE_LISTEN_BUTTON);
    g_type_ensure(TSL_TYPE_PANEL_VIEW);
    g_type_ensure(TSL_TYPE_PICTURE_AREA);
    g_type_ensure(TSL_TYPE_RUN_EDITOR);
    gtk_widget_class_set_template_from_resource(widget_class, TSL_TEMPLATE("tsl-compare-page"));
    gtk_widget_class_bind_template_child(widget_class, TslComparePage, run_buttons);
    gtk_widget_class_bind_template_child(widget_class, TslComparePage, problems);
    gtk_widget_class_bind_template_child(widget_class, TslComparePage, editor_flap);
    gtk_widget_class_bind_template_child(widget_class, TslComparePage, editor);
    gtk_widget_class_bind_template_child(widget_class, TslComparePage, scores_flap);
    gtk_widget_class_bind_template_child(widget_class, TslComparePage, scores);
    gtk_widget_class_bind_template_child(widget_class, TslComparePage, pictures);
    gtk_widget_class_bind_template_child(widget_class, TslComparePage, play);
    gtk_widget_class_bind_template_child(widget_class, TslComparePage, status);
    gtk_widget_class_bind_template_child(widget_class, TslComparePage, listen);
    gtk_widget_class_bind_template_child(widget_class, TslComparePage, row_checks);
    gtk_widget_class_bind_template_child(widget_class, TslComparePage, posterior);
    gtk_widget_class_bind_template_child(widget_class, TslComparePage, posterior_toggle);
    gtk_widget_class_bind_template_callback(widget_class, fit_scores);
    gtk_widget_class_bind_template_callback(widget_class, on_map_clicked);
    gtk_widget_class_bind_template_callback(widget_class, on_mapped);
}

static void tsl_compare_page_init(TslComparePage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    fit_scores(self);
    gtk_widget_set_cursor_from_name(GTK_WIDGET(self->posterior), "crosshair");
    tsl_play_button_update(self->play, false);
    self->edited = NO_RUN;
    for (size_t i = 0; i < TSL_MOST_RUNS; i++) {
        g_autofree char *name = g_strdup_printf("run-%zu", i + 1);
        GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_END,
                                        "max-width-chars", 22, NULL);

        self->toggles[i] = g_object_new(GTK_TYPE_TOGGLE_BUTTON, "name", name, "child", label,
                                        "focus-on-click", FALSE, "visible", FALSE, NULL);
        g_signal_connect_swapped(self->toggles[i], "clicked", G_CALLBACK(on_run_clicked), self);
        gtk_box_append(self->run_buttons, GTK_WIDGET(self->toggles[i]));
    }
    for (TslRowId row = 0; row < TSL_N_ROWS; row++) {
        GtkWidget *check = gtk_check_button_new_with_label(_(tsl_row(row)->title));

        gtk_widget_set_name(check, tsl_row(row)->name);
        g_signal_connect_swapped(check, "toggled", G_CALLBACK(on_row_toggled), self);
        gtk_box_append(self->row_checks, check);
        self->checks[row] = GTK_CHECK_BUTTON(check);
    }
}

GtkWidget *tsl_compare_page_new(TslDocument *document)
{
    static const TslPictureSource source = {lay_out, make_panel, describe};
    TslComparePage *self = g_object_new(TSL_TYPE_COMPARE_PAGE, NULL);

    self->document = g_object_ref(document);
    self->still = tsl_document_new_still(tsl_scene_copy(tsl_document_get_scene(document)));
    self->runs = tsl_run_set_new(document);

    g_signal_connect_object(self->runs, "changed", G_CALLBACK(on_runs_changed), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(self->still, "view-changed", G_CALLBACK(on_view_changed), self,
                            G_CONNECT_SWAPPED);
    tsl_compare_page_show_rows(self, TSL_COMPARED_ROWS);
    tsl_picture_area_bind_source(self->pictures, self->still, &source, self);
    g_signal_connect_object(self->listen, "moved", G_CALLBACK(tsl_picture_area_set_playhead),
                            self->pictures, G_CONNECT_SWAPPED);
    tsl_document_watch(document, G_CALLBACK(on_document_changed), self);
    return GTK_WIDGET(self);
}

void tsl_compare_page_load(TslComparePage *self, const TslLineUp *line_up, bool is_paused)
{
    self->edited = NO_RUN;
    tsl_run_set_load(self->runs, line_up, is_paused);
}

void tsl_compare_page_show_rows(TslComparePage *self, uint32_t rows)
{
    TslView view = get_view(self);

    view.shown_rows = rows;
    view.zoom = 1;
    view.has_solo = false;
    tsl_document_set_view(self->still, &view);
}

void tsl_compare_page_show_scores(TslComparePage *self, bool is_shown)
{
    tsl_flap_reveal(self->scores_flap, is_shown);
}

void tsl_compare_page_show_posterior(TslComparePage *self, bool is_shown)
{
    gtk_toggle_button_set_active(self->posterior_toggle, is_shown);
}

void tsl_compare_page_get_layout(TslComparePage *self, bool *shows_scores, bool *shows_posterior)
{
    *shows_scores = adw_flap_get_reveal_flap(self->scores_flap);
    *shows_posterior = gtk_toggle_button_get_active(self->posterior_toggle);
}

TslRunSet *tsl_compare_page_get_runs(TslComparePage *self)
{
    return self->runs;
}

const TslComparison *tsl_compare_page_get_comparison(TslComparePage *self)
{
    return self->comparison;
}
